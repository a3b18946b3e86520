#include <catch2/catch.hpp>
#include <cmath>
#include <numbers>

#include "cases.hpp"
#include "locus/harness/inference/sampling/method.hpp"
#include "locus/models/gibbs/model_builder.hpp"
#include "locus/models/gibbs/named_models.hpp"
#include "locus/models/statistics/judge.hpp"
#include "locus/models/statistics/moments.hpp"
#include "locus/protocols/samplers/clusters/cluster_move.hpp"
#include "locus/protocols/samplers/core/chain_descriptor.hpp"
#include "locus/protocols/samplers/random_cluster/bond_chain.hpp"
#include "support/files.hpp"
#include "support/program.hpp"

using namespace locus;
using namespace locus::test;
using Catch::Contains;

namespace {

/// Kaufman's ln Z of the Ising model on a square torus.
double kaufman(int side, double beta) {
  double sum = 0;
  for (const int parity : {0, 1}) {
    double with_cosh = 1;
    double with_sinh = 1;
    for (int j = parity; j < 2 * side; j += 2) {
      const double gamma = j == 0 ? 2 * beta + std::log(std::tanh(beta))
                                  : std::acosh(std::cosh(2 * beta) / std::tanh(2 * beta) -
                                               std::cos(std::numbers::pi * j / side));
      with_cosh *= 2 * std::cosh(side * gamma / 2);
      with_sinh *= 2 * std::sinh(side * gamma / 2);
    }
    sum += with_cosh + with_sinh;
  }
  return std::log(sum / 2) + side * side / 2.0 * std::log(2 * std::sinh(2 * beta));
}

/// A triangle with a tail and a lone variable, in dense tables. The first is asymmetric, the tail
/// repels, and the fields agree only once that is allowed for.
Instance disguised_ferromagnet() {
  ModelBuilder builder({2, 2, 2, 2, 3});
  builder.add_weights({0, 1}, {3, 1, 2, 8});
  builder.add_weights({1, 2}, {2, 1, 1, 2});
  builder.add_weights({2, 0}, {5, 1, 1, 5});
  builder.add_weights({2, 3}, {1, 4, 4, 1});
  builder.add_weights({3}, {2, 1});
  builder.add_weights({4}, {1, 2, 3});
  return instance_of(std::move(builder).build());
}

std::vector<Instance> small_ferromagnets() {
  std::vector<Instance> all;
  all.push_back(named_instance("complete:4", "ising:beta=0.4"));
  all.push_back(named_instance("grid:2x3", "ising:beta=0.6,field=-0.15"));
  all.push_back(named_instance("grid:2x3", "ising:beta=-0.7"));
  all.push_back(named_instance("complete:4", "potts:q=3,beta=0.9,field=0.3"));
  all.push_back(locus::named_instance(all[1].graph, "potts:q=3,beta=1.2", {"0=2", "5=2"}));
  all.push_back(disguised_ferromagnet());
  return all;
}

template <class Draw>
Verdict verdict_of(const Instance& instance, const Draw& draw) {
  const auto judge = make_judge(instance);
  const std::uint64_t samples = *judge->samples_needed(0.08);
  for (std::uint32_t i = 0; i < samples; ++i) judge->add(draw(RandomStream{1, i}));
  return judge->judge(0.08).verdict;
}

}  // namespace

TEST_CASE("random-cluster is exact, and bonds that ignore the clusters are caught") {
  for (const Instance& instance : small_ferromagnets()) {
    CAPTURE(instance.description);
    BondGraph graph(instance.model, as_ferromagnet(instance.model));
    REQUIRE(graph.magnet.obstacle.empty());
    const auto draw = [&](RandomStream s) {
      return sample_from_the_past(graph, s, 1, no_monitor());
    };
    CHECK(verdict_of(instance, draw) == Verdict::pass);
    for (BondGraph::Bond& bond : graph.bonds) bond.if_bridge = bond.if_joined;
    CHECK(verdict_of(instance, draw) == Verdict::fail);
  }
}

TEST_CASE("a sample from the past does not depend on where the attempts start") {
  const Instance instance = named_instance("torus:8x8", "potts:q=3,beta=1,field=0.01");
  const BondGraph graph(instance.model, as_ferromagnet(instance.model));
  for (std::uint32_t sample = 0; sample < 20; ++sample) {
    CHECK(sample_from_the_past(graph, {1, sample}, 1, no_monitor()) ==
          sample_from_the_past(graph, {1, sample}, 100, no_monitor()));
  }
}

TEST_CASE("cluster moves reach the distribution, and not with the bonds of random-cluster") {
  for (const Instance& instance : small_ferromagnets()) {
    CAPTURE(instance.description);
    Ferromagnet magnet = as_ferromagnet(instance.model);
    ClusterMove move(instance.model, magnet);
    const auto draw = [&](RandomStream stream) {
      State state(instance.model.variable_count());
      for (std::uint32_t i = 0; i < 20; ++i) move.apply(state, stream, i);
      return state;
    };
    CHECK(verdict_of(instance, draw) == Verdict::pass);
    for (double& bond : magnet.bonds) bond = magnet.bridge_probability(bond);
    CHECK(verdict_of(instance, draw) == Verdict::fail);
  }
}

TEST_CASE("the vertices of swendsen-wang make the moves that the arrays do") {
  std::vector<Instance> instances = small_ferromagnets();
  instances.push_back(named_instance("torus:7x7", "ising:beta=0.45,field=0.01"));
  instances.push_back(named_instance("path:30", "ising:beta=9"));
  instances.push_back(named_instance("gnp:n=40,p=0.06", "potts:q=4,beta=1.5"));
  for (const Instance& instance : instances) {
    CAPTURE(instance.description);
    const SamplingPlan plan =
        plan_sampling(instance, {.protocol = "swendsen-wang", .iterations = 9});
    Execution lossy{.engine = Engine::simulated, .seed = 3};
    lossy.network.link = {.delay = std::chrono::microseconds(20), .loss = 0.1};
    const std::vector<State> states = samples_of(plan, {.engine = Engine::lockstep, .seed = 3}, 8);
    CHECK(states == samples_of(plan, lossy, 8));
    const Chain& chain = *plan.method->chain;
    for (std::uint32_t sample = 0; sample < states.size(); ++sample) {
      const auto run = chain.kind->start_run(chain, {.seed = 3, .first = sample});
      run->advance(0, chain.iterations, no_monitor());
      State state(states[sample].size());
      run->read(state);
      CHECK(state == states[sample]);
    }
  }
}

TEST_CASE("long-range order costs swendsen-wang rounds") {
  const auto rounds = [](const std::string& beta) {
    return locus_json(
               "sample --seed 1 --graph cycle:200 --protocol swendsen-wang --iterations 10 "
               "--start zeros --model ising:beta=" +
               beta)["rounds"]
        .get<int>();
  };
  CHECK(rounds("0") == 10);
  CHECK(rounds("0.1") < 150);
  CHECK(rounds("20") >= 10 * 200);
}

TEST_CASE("both cluster samplers pass verify") {
  const std::string protocol = GENERATE("random-cluster", "swendsen-wang --iterations 12");
  CHECK(locus_json("verify --seed 1 --graph cycle:4 --model ising:beta=0.6,field=0.1 --protocol " +
                   protocol)["verdict"] == "pass");
}

TEST_CASE("what is no ferromagnet is refused, with the reason") {
  const auto [arguments, reason] = GENERATE(table<std::string, std::string>({
      {"coloring:q=3", "only Ising and Potts"},
      {"potts:q=3,beta=1,field=-1", "only Ising and Potts"},
      {"ising:beta=-1", "not all neighbours"},
      {"potts:q=3,beta=-1", "not all neighbours"},
      {"ising:beta=1 --pin 0=0 --pin 1=1", "different values"},
  }));
  const auto result =
      locus_json("sample --protocol random-cluster --graph cycle:5 --model " + arguments);
  CHECK(result["exit"] == 3);
  CHECK_THAT(result["error"].get<std::string>(), Contains(reason));
}

TEST_CASE("the energy of samples on a torus is that of Kaufman's formula") {
  CHECK(kaufman(8, 0.3) == Approx(50.6093304981848).epsilon(1e-12));
  const double beta = GENERATE(0.4407, 0.6);
  const Instance instance = named_instance("torus:16x16", fmt::format("ising:beta={}", beta));
  const SamplingPlan plan = plan_sampling(instance, {.protocol = "random-cluster"});
  Moments energy;
  for (const State& state : samples_of(plan, {.seed = 1}, 500)) {
    energy.add(instance.model.log_weight(state) / beta);
  }
  const auto errors_off = [&](double at) {
    const double slope = (kaufman(16, at + 1e-5) - kaufman(16, at - 1e-5)) / 2e-5;
    return std::abs(energy.mean - slope) / std::sqrt(energy.variance() / energy.count);
  };
  CHECK(errors_off(beta) < 4);
  CHECK(errors_off(beta - 0.015) > 4);
}

TEST_CASE("a cold torus is sampled by default, and counted as Kaufman's formula says", "[slow]") {
  const auto sample = locus_json("sample --seed 1 --graph torus:32x32 --model ising:beta=0.6");
  CHECK((sample["protocol"] == "random-cluster" && sample["distributed"] == false));
  const auto count = locus_json(
      "count --seed 1 --method sandwich --memory 1MiB --epsilon 0.3 --graph torus:10x10 --model "
      "ising:beta=0.7");
  CHECK_THAT(count["starts"].get<std::string>(), Contains("random-cluster"));
  CHECK(count["exit"] == 0);
  CHECK(count["log_z_low"] < kaufman(10, 0.7));
  CHECK(count["log_z_high"] > kaufman(10, 0.7));
}

TEST_CASE("cluster moves carry a count across bottlenecks", "[slow]") {
  std::string edges;
  for (int v = 1; v < 32; ++v) {
    for (int u = v % 8 == 0 ? v - 1 : v - v % 8; u < v; ++u) edges += fmt::format("{} {}\n", u, v);
  }
  const ScratchFolder folder;
  const std::string run =
      "count --model ising:beta=3 --graph " + folder.write("cliques.txt", edges);
  const auto exact = locus_json(run);
  const auto count = locus_json(run + " --seed 1 --method sandwich --epsilon 0.2");
  CHECK_THAT(count["starts"].get<std::string>(), Contains("cluster moves"));
  CHECK(count["exit"] == 0);
  CHECK(count["log_z_low"] < exact["log_z"]);
  CHECK(count["log_z_high"] > exact["log_z"]);
}
