#include <catch2/catch.hpp>

#include "cases.hpp"
#include "locus/harness/inference/counting/annealer.hpp"
#include "locus/models/exact/feasible.hpp"
#include "locus/models/statistics/moments.hpp"

namespace locus::test {
namespace {

std::vector<Instance> all_cases() {
  std::vector<Instance> cases = five_families();
  for (Instance& instance : odd_cases()) cases.push_back(std::move(instance));
  return cases;
}

}  // namespace

TEST_CASE("a path leads from its known Z to the target's, within its slack") {
  for (const Instance& instance : all_cases()) {
    CAPTURE(instance.description);
    const AnnealingPath path(instance, find_feasible_state(instance.model).state, 0.002);
    const double truth = true_log_z(instance.model);
    const auto reached = [&](double from, double to) {
      return path.log_z_easy() + true_log_z(path.model_at(to)) - true_log_z(path.model_at(from));
    };
    const double first = path.corners().front();
    const double last = path.corners().back();
    CHECK(reached(first, last) - path.slack_below() <= truth + 1e-9);
    CHECK(reached(first, last) + path.slack_above() >= truth - 1e-9);
    CHECK(path.log_z_least() <= truth);
    CHECK(path.log_z_most() >= truth);
    // A path that stops well short misses by more.
    CHECK(std::abs(reached(first / 20, last / 20) - truth) > 0.002);
  }
}

TEST_CASE("a batch gives the same numbers on every engine, and others under another number") {
  for (const Instance& instance : all_cases()) {
    CAPTURE(instance.description);
    const State feasible = find_feasible_state(instance.model).state;
    CountOptions lossy;
    lossy.execution.engine = Engine::simulated;
    lossy.execution.network.link.loss = 0.2;
    const Annealer in_lanes(instance, feasible, {});
    const Annealer on_network(instance, feasible, lossy);
    const std::vector<double>& corners = in_lanes.path().corners();
    RunBatch batch{.runs = 9, .origin = RunBatch::Origin::target, .from = corners.back()};
    for (std::size_t i = corners.size() - 1; i-- > 0;) batch.stretches.push_back({corners[i], 12});

    const BatchResult expected = in_lanes.run(batch, 1, no_monitor());
    const BatchResult result = on_network.run(batch, 2, no_monitor());
    CHECK(result.numbers == expected.numbers);
    CHECK(result.rounds == expected.rounds);
    CHECK(result.traffic.dropped > 0);
    ++batch.number;
    CHECK(in_lanes.run(batch, 1, no_monitor()).numbers != expected.numbers);
    --batch.number;
    CHECK(in_lanes.run(batch, 2, no_monitor()).numbers == expected.numbers);
  }
}

TEST_CASE("even a hurried run has the right mean weight, but only from a true start") {
  const Instance instance = instance_for("cycle:5", "potts:q=3,beta=1");
  const Annealer annealer(instance, State(5), {});
  const double log_ratio = true_log_z(instance.model) - annealer.path().log_z_easy();
  const auto log_mean_weight = [&](RunBatch::Origin origin, double from) {
    Moments weights;
    RunBatch batch{.origin = origin, .from = from, .stretches = {{1 - from, 3}}};
    for (; batch.number < 200; ++batch.number) {
      const BatchResult result = annealer.run(batch, 1, no_monitor());
      for (const double log_weight : result.numbers[0]) weights.add(std::exp(log_weight));
    }
    return std::log(weights.mean);
  };
  CHECK(log_mean_weight(RunBatch::Origin::easy_end, 0) == Approx(log_ratio).margin(0.03));
  CHECK(log_mean_weight(RunBatch::Origin::target, 1) == Approx(-log_ratio).margin(0.03));
  CHECK(log_mean_weight(RunBatch::Origin::easy_end, 1) != Approx(-log_ratio).margin(0.2));
}

}  // namespace locus::test
