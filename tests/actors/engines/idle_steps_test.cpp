#include <catch2/catch.hpp>
#include <numeric>

#include "locus/actors/engines/watch.hpp"
#include "locus/models/gibbs/model_builder.hpp"
#include "locus/models/graph/generators.hpp"
#include "locus/protocols/classic/catalog.hpp"
#include "locus/protocols/overlay/overlay.hpp"
#include "locus/protocols/samplers/cftp/cftp.hpp"
#include "spied.hpp"

// The built-in protocols sleep while they wait.

using namespace locus;
using namespace locus::test;

TEST_CASE("the built-ins that wait take few steps") {
  const std::string name = GENERATE("flood", "bfs", "echo", "leader", "mst");
  const Graph graph = generate_graph("path:2000");
  const Spied protocol(find_classic(name)->make(Spec(name), graph));
  const RunResult result = run_protocol(protocol, {.graph = &graph}, {});
  CAPTURE(name, result.cost.rounds);
  CHECK(result.status == RunStatus::complete);
  CHECK(protocol.steps <= 2 * (graph.vertex_count() + result.cost.traffic.protocol_messages));
  CHECK(protocol.steps * 20 < std::uint64_t{result.cost.rounds} * graph.vertex_count());
}

TEST_CASE("an exact sampler's steps grow with a path, though its verdicts cross all of it") {
  const bool is_relayed = GENERATE(false, true);
  const auto steps_on = [&](Vertex count) {
    const Graph graph = generate_graph(fmt::format("path:{}", count));
    ModelBuilder builder(count, 2);
    for (Vertex v = 1; v < count; ++v) builder.add_weights({v - 1, v}, {2, 1, 1, 2});
    const Model model = std::move(builder).build();
    auto protocol = cftp_protocol(std::make_shared<LocalModel>(model, graph));
    std::vector<Vertex> hosts(count);
    std::iota(hosts.begin(), hosts.end(), 0);
    const Spied spied(is_relayed ? overlay(protocol, graph, graph, hosts) : protocol);
    const RunResult asleep = run_on(spied, {.graph = &graph}, {}, {.seed = 1});
    REQUIRE(asleep.status == RunStatus::complete);
    const std::uint64_t steps = spied.steps.exchange(0);
    if (count > 100) return steps;
    // Nobody sleeps in a run whose turns are logged.
    TurnLog log;
    RunOptions options{.seed = 1};
    options.turn_log = &log;
    CHECK(same_result(run_on(spied, {.graph = &graph}, {}, options), asleep));
    CHECK(spied.steps > 4 * steps);
    return steps;
  };
  // The longer path may take one more attempt, which is twice as long.
  CHECK(steps_on(1000) < 25 * steps_on(100));
}
