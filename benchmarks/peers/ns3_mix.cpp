// `mix` under α on a torus, on ns-3's core alone: a packet is one event, which takes 1 to 9 ms.
// Usage: ns3_mix SIDE ROUNDS LOSS. Prints the seconds that the rounds took, and the sum of the
// outputs.

#include <ns3/nstime.h>
#include <ns3/object-factory.h>
#include <ns3/simulator.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <limits>
#include <random>
#include <string>
#include <vector>

namespace {

using ns3::Simulator;
using Number = std::uint32_t;
/// For the even and the odd round, since a neighbour may be a round ahead.
template <class T>
using ByParity = std::array<T, 2>;

// In nanoseconds.
constexpr std::int64_t shortest_delay = 1'000'000;
constexpr std::int64_t longest_delay = 9'000'000;
constexpr std::int64_t never = std::numeric_limits<std::int64_t>::max();

/// Opposite ports differ in their last bit.
constexpr Number ports = 4;

struct Vertex {
  std::array<Number, ports> neighbours{};
  Number round = 0;
  ByParity<Number> values{};
  ByParity<Number> sums{};
  ByParity<Number> counts{};
};

struct Torus {
  Torus(Number side, Number round_count) : rounds(round_count) {
    for (Number row = 0; row < side; ++row) {
      for (Number column = 0; column < side; ++column) {
        vertices.push_back({.neighbours = {(row + 1) % side * side + column,
                                           (row + side - 1) % side * side + column,
                                           row * side + (column + 1) % side,
                                           row * side + (column + side - 1) % side},
                            .values = {row * side + column}});
      }
    }
  }

  /// Takes in a message, and calls `send_round(v)` after each step but the last.
  template <class SendRound>
  void hear(Number v, Number round, Number value, const SendRound& send_round) {
    Vertex& vertex = vertices[v];
    vertex.sums[round % 2] += value;
    ++vertex.counts[round % 2];
    for (Number parity = vertex.round % 2; vertex.counts[parity] == ports; parity ^= 1U) {
      vertex.values[parity ^ 1U] = 3 * vertex.values[parity] + vertex.sums[parity] + 1;
      vertex.sums[parity] = vertex.counts[parity] = 0;
      if (++vertex.round < rounds) send_round(v);
    }
  }
  ns3::Time delay() {
    return ns3::TimeStep(std::uniform_int_distribution(shortest_delay, longest_delay)(random));
  }

  std::vector<Vertex> vertices;
  Number rounds;
  /// Quicker than ns-3's own generator.
  std::mt19937_64 random{std::random_device()()};
};

class SureLinks {
 public:
  explicit SureLinks(Torus& torus) : torus_(torus) {}

  void send_round(Number v) {
    const Vertex& vertex = torus_.vertices[v];
    for (const Number u : vertex.neighbours) {
      Simulator::ScheduleWithContext(u, torus_.delay(), &SureLinks::receive, this, u, vertex.round,
                                     vertex.values[vertex.round % 2]);
    }
  }

 private:
  void receive(Number v, Number round, Number value) {
    torus_.hear(v, round, value, [this](Number sender) { send_round(sender); });
  }

  Torus& torus_;
};

/// Repairs losses as Locus does, which takes few events: an acknowledgement waits a little for a
/// frame to ride on, and a vertex has one timer. Under α a link has at most two frames under way.
class LossyLinks {
 public:
  LossyLinks(Torus& torus, double loss)
      : torus_(torus), is_lost_(loss), hosts_(torus.vertices.size()) {}

  void send_round(Number v) {
    for (Number port = 0; port < ports; ++port) send_frame(v, port, torus_.vertices[v].round);
  }

 private:
  struct Frame {
    Number round = 0;
    std::int64_t due = never;
  };
  struct End {
    ByParity<Frame> kept;
    /// One more than the latest round whose frame has arrived.
    ByParity<Number> heard{};
    bool owes_acknowledgement = false;
  };
  struct Host {
    std::array<End, ports> ends;
    std::int64_t timer = never;
  };
  struct Packet {
    bool has_frame = false;
    Number round = 0;
    Number value = 0;
    ByParity<Number> heard{};
  };

  static std::int64_t now() { return Simulator::Now().GetTimeStep(); }

  void send_frame(Number v, Number port, Number round) {
    const std::int64_t due = now() + 3 * longest_delay;
    hosts_[v].ends[port].kept[round % 2] = {round, due};
    transmit(v, port, {true, round, torus_.vertices[v].values[round % 2]});
    arm(v, due);
  }

  void transmit(Number v, Number port, Packet packet) {
    End& end = hosts_[v].ends[port];
    packet.heard = end.heard;
    end.owes_acknowledgement = false;
    if (is_lost_(torus_.random)) return;
    const Number u = torus_.vertices[v].neighbours[port];
    Simulator::ScheduleWithContext(u, torus_.delay(), &LossyLinks::receive, this, u, port ^ 1U,
                                   packet);
  }

  void receive(Number v, Number port, Packet packet) {
    End& end = hosts_[v].ends[port];
    for (Frame& frame : end.kept) {
      if (packet.heard[frame.round % 2] > frame.round) frame.due = never;
    }
    if (!packet.has_frame) return;
    end.owes_acknowledgement = true;
    if (Number& heard = end.heard[packet.round % 2]; heard <= packet.round) {
      heard = packet.round + 1;
      torus_.hear(v, packet.round, packet.value, [this](Number sender) { send_round(sender); });
    }
    if (end.owes_acknowledgement) arm(v, now() + longest_delay);
  }

  void arm(Number v, std::int64_t time) {
    if (time >= hosts_[v].timer) return;
    hosts_[v].timer = time;
    Simulator::ScheduleWithContext(v, ns3::TimeStep(time - now()), &LossyLinks::ring, this, v);
  }

  void ring(Number v) {
    Host& host = hosts_[v];
    const std::int64_t time = now();
    if (host.timer != time) return;
    std::int64_t next = never;
    for (Number port = 0; port < ports; ++port) {
      for (const Frame& frame : host.ends[port].kept) {
        if (frame.due <= time) send_frame(v, port, frame.round);
        next = std::min(next, frame.due);
      }
      if (host.ends[port].owes_acknowledgement) transmit(v, port, {});
    }
    host.timer = never;
    arm(v, next);
  }

  Torus& torus_;
  std::bernoulli_distribution is_lost_;
  std::vector<Host> hosts_;
};

template <class Links>
void run(const Torus& torus, Links links) {
  // Before the run ns-3 keeps a record of every Time, so even the first sends wait for it.
  Simulator::ScheduleNow([&] {
    for (Number v = 0; v < torus.vertices.size(); ++v) links.send_round(v);
  });
  const auto start = std::chrono::steady_clock::now();
  Simulator::Run();
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  Number total = 0;
  for (const Vertex& vertex : torus.vertices) total += vertex.values[torus.rounds % 2];
  std::printf("%f %u\n", taken.count(), total);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  Simulator::SetScheduler(ns3::ObjectFactory("ns3::PriorityQueueScheduler"));
  Torus torus(std::stoul(argv[1]), std::stoul(argv[2]));
  if (const double loss = std::stod(argv[3]); loss > 0) {
    run(torus, LossyLinks(torus, loss));
  } else {
    run(torus, SureLinks(torus));
  }
  Simulator::Destroy();
}
