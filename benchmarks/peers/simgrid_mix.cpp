// `mix` on a torus, with a SimGrid actor for each vertex.
// Usage: simgrid_mix SIDE ROUNDS. Prints the seconds that the rounds took, and the sum of the
// outputs.

#include <array>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <simgrid/s4u.hpp>
#include <string>
#include <vector>

namespace s4u = simgrid::s4u;

namespace {

using Clock = std::chrono::steady_clock;

struct Torus {
  std::size_t side = 0;
  int rounds = 0;
  /// Two for each vertex, since a neighbour may be a round ahead.
  std::vector<s4u::Mailbox*> mailboxes;
  std::uint32_t total = 0;
  Clock::time_point last_start;
};

void run_vertex(Torus& torus, std::size_t v) {
  torus.last_start = Clock::now();
  const std::size_t side = torus.side;
  const std::size_t row = v / side;
  const std::size_t column = v % side;
  const std::array neighbours{
      (row + 1) % side * side + column, (row + side - 1) % side * side + column,
      row * side + (column + 1) % side, row * side + (column + side - 1) % side};
  // A message is a pointer to one of these, which lasts until the receiver has read it.
  static std::vector<std::uint32_t> values(2 * side * side);
  auto x = static_cast<std::uint32_t>(v);
  for (int round = 0; round < torus.rounds; ++round) {
    const std::size_t parity = round % 2;
    values[2 * v + parity] = x;
    std::array<s4u::CommPtr, 4> sends;
    for (std::size_t i = 0; i < 4; ++i) {
      sends[i] = torus.mailboxes[2 * neighbours[i] + parity]->put_async(&values[2 * v + parity], 4);
    }
    std::uint32_t sum = 0;
    for (int i = 0; i < 4; ++i) sum += *torus.mailboxes[2 * v + parity]->get<std::uint32_t>();
    for (const s4u::CommPtr& send : sends) send->wait();
    x = 3 * x + sum + 1;
  }
  torus.total += x;
}

}  // namespace

int main(int argc, char** argv) {
  s4u::Engine engine(&argc, argv);
  Torus torus{std::stoul(argv[1]), std::stoi(argv[2])};
  s4u::NetZone* zone = s4u::create_empty_zone("zone");
  s4u::Host* host = zone->create_host("host", 1e9)->seal();
  zone->seal();
  for (std::size_t v = 0; v < torus.side * torus.side; ++v) {
    torus.mailboxes.push_back(s4u::Mailbox::by_name(std::to_string(2 * v)));
    torus.mailboxes.push_back(s4u::Mailbox::by_name(std::to_string(2 * v + 1)));
    s4u::Actor::create("vertex", host, [&torus, v] { run_vertex(torus, v); });
  }
  engine.run();
  const std::chrono::duration<double> taken = Clock::now() - torus.last_start;
  std::printf("%f %u\n", taken.count(), torus.total);
}
