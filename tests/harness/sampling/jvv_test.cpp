#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>
#include <string>

#include "cases.hpp"
#include "locus/protocols/samplers/jvv/jvv.hpp"
#include "locus/protocols/samplers/jvv/patch.hpp"
#include "support/program.hpp"

using namespace locus;
using namespace locus::test;
using Catch::Contains;

TEST_CASE("jvv's scales keep every probability at most 1, and are needed for that") {
  const auto [graph, name, radius] = GENERATE(table<std::string, std::string, std::uint32_t>({
      {"cycle:24", "coloring:q=3", 5},
      {"grid:2x12", "hardcore:lambda=0.4", 3},
      {"cycle:16", "ising:beta=0.2,field=0.4", 2},
  }));
  const Instance instance = named_instance(graph, name);
  const LocalModel model(instance.model, instance.graph);
  const JvvTuning tuning = tune_jvv(model, radius);
  Patch patch(radius);
  for (Variable v = 0; v < model.size(); ++v) {
    patch.add(SiteRecord::of(model, v, tuning.decomposition.ranks[v], tuning.origin[v]));
  }
  Random random(1);
  double largest = 0;
  for (int attempt = 0; attempt < 40; ++attempt) {
    NewValues values;
    State state = tuning.origin;
    for (std::uint32_t rank = 0; rank < tuning.log_scales.size(); ++rank) {
      const Patch::Move move = patch.move(rank, values, random);
      for (const auto& [v, value] : move.changes) state[v] = values[v] = value;
      REQUIRE(instance.model.feasible(state));
      REQUIRE(move.log_ratio + tuning.log_scales[rank] <= 1e-12);
      largest = std::max(largest, std::abs(move.log_ratio));
    }
  }
  CHECK(largest > 1e-4);
}

TEST_CASE("jvv is exact where its balls are small, and it often rejects") {
  const auto result = locus_json(
      "verify --seed 1 --graph path:5 --model hardcore:lambda=2 --protocol jvv:r=1 --tolerance "
      "0.06");
  CHECK(result["verdict"] == "pass");
  CHECK(result["rejected"] > result["samples"]);
}

TEST_CASE("jvv's leaders know enough to move as one that knew the whole model would") {
  const Instance instance = named_instance("grid:2x150", "hardcore:lambda=0.3");
  const LocalModel model(instance.model, instance.graph);
  const JvvTuning tuning = tune_jvv(model, 5);
  const Decomposition& parts = tuning.decomposition;
  REQUIRE(parts.leaders.size() / 3 > parts.classes.back() + 1);
  Patch patch(5);
  for (Variable v = 0; v < model.size(); ++v) {
    patch.add(SiteRecord::of(model, v, parts.ranks[v], tuning.origin[v]));
  }
  State expected;
  for (std::uint32_t run = 0; expected.empty(); ++run) {
    NewValues values;
    bool is_accepted = true;
    for (std::uint32_t rank = 0; rank < parts.leaders.size(); ++rank) {
      Random random(7, run, parts.leaders[rank], (parts.classes[rank] + 1) * parts.reach);
      const Patch::Move move = patch.move(rank, values, random);
      for (const auto& [v, value] : move.changes) values[v] = value;
      is_accepted =
          random.chance(std::exp(tuning.log_scales[rank] + move.log_ratio)) && is_accepted;
    }
    for (Variable v = 0; v < model.size() && is_accepted; ++v) expected.push_back(values[v]);
  }
  const SamplingPlan plan = plan_sampling(instance, {.protocol = "jvv:r=5"});
  CHECK(samples_of(plan, {.engine = Engine::lockstep, .seed = 7}, 1)[0] == expected);
}

TEST_CASE("jvv's rounds grow slowly, and it refuses large balls") {
  const auto on = [](const std::string& graph) {
    return locus_json("sample --seed 1 --protocol jvv --model coloring:q=3 --graph " + graph);
  };
  const auto large = on("cycle:2000");
  CHECK((large["guarantee"]["kind"] == "exact" && large["infeasible"] == 0));
  CHECK(large["rounds"] <= 3 * on("cycle:200")["rounds"].get<int>());
  CHECK_THAT(on("grid:30x30").value("error", ""), Contains("too large"));
}
