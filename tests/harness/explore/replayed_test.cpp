#include <catch2/catch.hpp>

#include "locus/harness/checking/explore/breadth_first.hpp"
#include "locus/harness/checking/explore/orders.hpp"
#include "locus/models/formats/graph_source.hpp"
#include "locus/protocols/interface/machine.hpp"

// C++ protocols, whose states cannot be compared.

namespace locus::test {
namespace {

/// Leaves of a star send their numbers, and the centre writes them down as they come.
class Listener {
 public:
  Listener(const Local& local, bool minds_time) : minds_time_(minds_time), own_(local.index()) {}

  void on_start(Reaction& turn) const {
    if (turn.degree() == 1) turn.send(0, Message().put(own_, 4));
  }
  void on_message(Reaction& turn, Port /*port*/, const Message& message) {
    if (minds_time_ && turn.now() > std::chrono::seconds(1)) return;
    heard_ = heard_ * 16 + 1 + message.peek(0, 4);
  }
  std::uint64_t output() const { return heard_; }

 private:
  bool minds_time_;
  Vertex own_;
  std::uint64_t heard_ = 0;
};

/// Each vertex notes that its neighbours' messages have come, in whatever order.
class Greeter {
 public:
  explicit Greeter(const Local& /*local*/) {}

  static void on_start(Reaction& turn) { turn.broadcast(Message::signal()); }
  void on_message(Reaction& /*turn*/, Port /*port*/, const Message& /*message*/) { ++count_; }
  int output() const { return count_; }

 private:
  int count_ = 0;
};

struct Searched {
  exploring::Coverage coverage;
  std::size_t endings = 0;
  exploring::ProtocolTraits traits;
};

Searched searched(const Protocol& protocol, const std::string& source, unsigned threads = 1) {
  const Graph graph = load_graph(source);
  const Problem problem{.graph = &graph};
  const exploring::Rules rules;
  const exploring::World world{rules, protocol, problem};
  const auto space = exploring::make_event_space(world);
  const exploring::Bounds bounds{100, 1U << 30U, std::chrono::steady_clock::time_point::max()};
  return {search_orders(*space, exploring::Orders::every, bounds, threads, no_monitor()),
          space->endings().kept.size(), space->machines().traits()};
}

}  // namespace

TEST_CASE("every order in which one vertex can hear four others is tried") {
  const Searched all = searched(*make_protocol<Listener>("listener", false), "path:3");
  CHECK(all.endings == 2);
  const Searched star = searched(*make_protocol<Listener>("listener", false), "graph6:Ds_");
  CHECK(star.endings == 24);
  CHECK(star.coverage.states == 1 + 4 + 12 + 24 + 24);
  CHECK(star.traits.replayed);
  CHECK_FALSE(star.traits.read_clock);
}

TEST_CASE("orders that differ only in the turns of different vertices are followed once") {
  // Each of five vertices has five histories, where the ten messages have 3,628,800 orders.
  const unsigned threads = GENERATE(1U, 3U);
  CHECK(searched(*make_protocol<Greeter>("greeter"), "cycle:5", threads).coverage.states == 3125);
}

TEST_CASE("a C++ protocol that minds the time is noticed") {
  CHECK(searched(*make_protocol<Listener>("listener", true), "path:3").traits.read_clock);
}

}  // namespace locus::test
