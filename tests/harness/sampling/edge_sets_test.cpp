#include <algorithm>
#include <catch2/catch.hpp>
#include <numeric>

#include "cases.hpp"
#include "locus/harness/inference/verify/tree_judge.hpp"
#include "locus/models/gibbs/model_builder.hpp"
#include "locus/protocols/samplers/clusters/clusters.hpp"
#include "support/program.hpp"
#include "transitions.hpp"

// Matchings and spanning trees.

using namespace locus;
using namespace locus::test;
using Catch::Contains;

namespace {

/// The matchings of a small random graph, in dense tables, with activities from 1/spread to spread.
Instance weighted_matchings(std::uint64_t seed, double spread) {
  const Graph graph = named_instance(fmt::format("gnp:n=5,p=0.6,seed={}", seed), "matching").graph;
  ModelBuilder builder(graph.edge_count(), 2);
  Random random(seed);
  for (Variable e = 0; e < graph.edge_count(); ++e) {
    builder.add_weights({e}, {1, std::pow(spread, 2 * random.uniform() - 1)});
  }
  for (Vertex v = 0; v < graph.vertex_count(); ++v) {
    std::vector<Variable> scope(graph.degree(v));
    std::vector<double> weights(std::size_t{1} << scope.size());
    weights[0] = 1;
    for (Port port = 0; port < scope.size(); ++port) {
      scope[port] = graph.edge_of(graph.first_arc(v) + port);
      weights[std::size_t{1} << port] = 1;
    }
    builder.add_weights(scope, weights);
  }
  return instance_of(std::move(builder).build());
}

/// Jerrum and Sinclair's chain on the feasible states, from its definition.
struct MatchingChain {
  explicit MatchingChain(const Model& model) : states(all_states(model)), law(gibbs_law(model)) {
    std::erase_if(states, [&](const State& state) { return !model.feasible(state); });
    std::erase(law, 0);
    matrix.assign(states.size(), std::vector<double>(states.size()));
    for (std::size_t x = 0; x < states.size(); ++x) {
      for (std::size_t y = 0; y < states.size(); ++y) {
        if (!is_one_move(model, states[x], states[y])) continue;
        matrix[x][y] = std::min(1.0, law[y] / law[x]) / (2.0 * model.variable_count());
      }
      matrix[x][x] = 1 - std::reduce(matrix[x].begin(), matrix[x].end());
    }
  }

  static bool is_one_move(const Model& model, const State& from, const State& to) {
    State both = from;
    int added = 0;
    int removed = 0;
    for (Variable e = 0; e < from.size(); ++e) {
      added += from[e] < to[e] ? 1 : 0;
      removed += from[e] > to[e] ? 1 : 0;
      both[e] |= to[e];
    }
    return added + removed == 1 || (added == 1 && removed == 1 && !model.feasible(both));
  }

  double worst_distance(std::uint32_t iterations) const {
    double worst = 0;
    for (const auto& row : power(matrix, iterations))
      worst = std::max(worst, total_variation(row, law));
    return worst;
  }

  std::vector<State> states;
  std::vector<double> law;
  Matrix matrix;
};

}  // namespace

TEST_CASE("the iterations that jerrum-sinclair promises are enough, from the worst start") {
  int caught_if_hasty = 0;
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    const Instance instance = seed == 0   ? named_instance("path:2", "matching")
                              : seed == 1 ? named_instance("cycle:6", "matching:lambda=30")
                              : seed == 2
                                  ? named_instance("path:8", "matching:lambda=0.01")
                                  : weighted_matchings(seed, static_cast<double>(1 + seed % 5));
    const MatchingChain chain(instance.model);
    for (const double epsilon : {0.25, 1e-6}) {
      CAPTURE(seed, epsilon);
      const SamplingPlan plan =
          plan_sampling(instance, {.protocol = "jerrum-sinclair", .epsilon = epsilon});
      CHECK(plan.guarantee.kind == Guarantee::Kind::bounded);
      CHECK(chain.worst_distance(*plan.iterations) <= epsilon);
      caught_if_hasty += chain.worst_distance(*plan.iterations / 30) > epsilon ? 1 : 0;
    }
  }
  CHECK(caught_if_hasty >= 10);
}

TEST_CASE("jerrum-sinclair takes the steps of its transition matrix") {
  const Instance instance = weighted_matchings(4, 4);
  const MatchingChain chain(instance.model);
  for (const std::uint32_t iterations : {1, 3, 6}) {
    const SamplingPlan plan = plan_sampling(instance, {.protocol = "jerrum-sinclair",
                                                       .iterations = iterations,
                                                       .start = Start{Start::Kind::zeros}});
    std::vector<double> seen(chain.states.size());
    for (const State& state : samples_of(plan, {.seed = 1}, 20'000)) {
      seen.at(std::ranges::find(chain.states, state) - chain.states.begin()) += 1.0 / 20'000;
    }
    CHECK(total_variation(seen, power(chain.matrix, iterations)[0]) < 0.015);
    CHECK(total_variation(seen, power(chain.matrix, 2 * iterations)[0]) > 0.02);
  }
}

TEST_CASE("jerrum-sinclair passes verify, also with pins, and fails it if cut short") {
  const std::string run =
      "verify --seed 1 --tolerance 0.1 --protocol jerrum-sinclair --graph grid:2x4 --model ";
  CHECK(locus_json(run + "matching:lambda=0.7")["verdict"] == "pass");
  CHECK(locus_json(run + "matching --pin 0-1=1 --pin 6-7=0")["verdict"] == "pass");
  CHECK(locus_json(run + "matching --iterations 5 --start zeros")["verdict"] == "fail");
  CHECK(locus_json(run + "perfect-matching")["exit"] == 3);
}

TEST_CASE("matchings that are too wide to eliminate are sampled by default") {
  const auto result = locus_json("sample --seed 1 --graph complete:30 --model matching");
  CHECK((result["protocol"] == "jerrum-sinclair" && result["guarantee"]["kind"] == "bounded"));
  CHECK(result["infeasible"] == 0);
}

TEST_CASE("wilson passes verify, and the least tree under random weights does not") {
  const auto result = locus_json("verify --seed 1 --graph grid:3x3 --model spanning-tree");
  CHECK((result["verdict"] == "pass" && result["protocol"] == "wilson" && result["states"] == 192));

  const Graph graph = named_instance("complete:5", "spanning-tree").graph;
  const std::vector<Edge> edges = graph.edges();
  const auto judge = tree_judge(graph);
  Random random(1);
  std::vector<std::size_t> order(edges.size());
  std::iota(order.begin(), order.end(), 0);
  for (int sample = 0; sample < 50'000; ++sample) {
    random.shuffle(std::span(order));
    Clusters parts;
    parts.reset(graph.vertex_count());
    State tree(edges.size());
    for (const std::size_t e : order) {
      tree[e] = parts.root(edges[e].from) == parts.root(edges[e].to) ? 0 : 1;
      parts.join(edges[e].from, edges[e].to);
    }
    judge->add(tree);
  }
  const Judgement judgement = judge->judge(0.05);
  CHECK((judgement.verdict == Verdict::fail && judgement.infeasible == 0));
}

TEST_CASE("nothing takes spanning trees for a product of local factors") {
  const std::string command =
      GENERATE("count --method sandwich", "marginals", "info", "couple", "sample --protocol exact",
               "sample --protocol luby-glauber --iterations 3", "sample --iterations 3",
               "sample --pin 0-1=1", "sample --delay 1ms");
  CAPTURE(command);
  const auto result = locus_json(command + " --graph cycle:4 --model spanning-tree");
  CHECK((result["exit"] == 2 || result["exit"] == 3));
  CHECK_FALSE(result.contains("outputs"));
}

TEST_CASE("a graph in pieces has no spanning tree") {
  const std::string trees = " --graph gnp:n=3,p=0 --model spanning-tree";
  CHECK_THAT(shell("locus sample" + trees).err, Contains("locus: the graph has 3 components"));
  CHECK_THAT(shell("locus verify" + trees).err, Contains("locus: the graph has 3 components"));
  // A caller in C++ passes no reader of options, and Wilson's walk would never end.
  const Instance pieces = named_instance("gnp:n=3,p=0", "spanning-tree");
  CHECK_THROWS_WITH(plan_sampling(pieces, {}), Contains("3 components"));
  const auto counted = locus_json("count" + trees);
  CHECK((counted["exit"] == 0 && counted["count"] == "0"));
}
