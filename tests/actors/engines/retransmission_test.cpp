#include <catch2/catch.hpp>

#include "locus/models/graph/generators.hpp"
#include "locus/protocols/classic/algorithms.hpp"
#include "support/networks.hpp"

using namespace locus;
using namespace locus::test;

namespace {

RunCost cost_of_mix(const std::string& spec, std::uint32_t rounds, const NetworkOptions& network,
                    const RunOptions& options = {.engine = Engine::simulated}) {
  const Graph graph = generate_graph(spec);
  const RunResult result =
      run_on(*classic::mix(), {.graph = &graph, .iterations = rounds}, network, options);
  REQUIRE(result.status == RunStatus::complete);
  return result.cost;
}

/// Both ends send many messages at once, of their own length.
class Talker {
 public:
  explicit Talker(const Local& local) : words_(local.is_root() ? 1 : 6) {}
  void on_start(Reaction& reaction) const {
    Message message;
    for (int word = 0; word < words_; ++word) message.put(0, 64);
    for (int i = 0; i < 500; ++i) reaction.send(0, message);
  }
  void on_message(Reaction& /*reaction*/, Port /*port*/, const Message& /*message*/) { ++heard_; }
  int output() const { return heard_; }

 private:
  int words_;
  int heard_ = 0;
};

}  // namespace

TEST_CASE("the retransmission timer allows for the time on the wire") {
  const RunCost cost =
      cost_of_mix("path:2", 1000, {.link{.delay = 1ms, .rate = 1e4, .loss = 0.01}});
  CHECK(cost.traffic.dropped > 10);
  CHECK(cost.traffic.retransmitted < 2 * cost.traffic.dropped);
  // A frame of 157 bits and its delay take 16.7 ms.
  CHECK(cost.virtual_time < 1000 * 16700us * 1.2);
}

TEST_CASE("and for acknowledgements that queue behind the other end's frames") {
  const Graph pair = generate_graph("path:2");
  const RunResult result = run_on(*make_protocol<Talker>("talker"), {.graph = &pair},
                                  {.link{.delay = 1ms, .rate = 1e4}, .links = LinkMode::fifo});
  CHECK(result.outputs == std::vector<Output>(2, std::int64_t{500}));
  CHECK(result.cost.traffic.retransmitted < 100);
}

TEST_CASE("a busy machine is no reason to send again", "[threads]") {
  const RunCost cost = cost_of_mix("torus:30x30", 10, {.links = LinkMode::fifo},
                                   {.engine = Engine::actors, .threads = 2});
  CHECK(cost.traffic.control_bits == cost.traffic.sent * header_bits(Packet{{.sequenced = true}}));
  CHECK(cost.traffic.retransmitted == 0);
}

TEST_CASE("an outage of any length costs few retransmissions") {
  const Fault outage = GENERATE(Fault(faults::Crash{1, When::at(2ms, 100h)}),
                                Fault(faults::Cut{1, 0, When::at(2ms, 100h), true}));
  const RunCost cost = cost_of_mix("path:2", 5, {.link{.delay = 1ms}, .faults{outage}});
  CHECK(cost.traffic.retransmitted < 100);
  CHECK(cost.virtual_time < 100h + 200ms);
}
