#include "locus/harness/inference/counting/two_sides.hpp"

#include <catch2/catch.hpp>

#include "cases.hpp"
#include "locus/harness/inference/counting/importance.hpp"
#include "support/files.hpp"
#include "support/program.hpp"

namespace locus::test {
namespace {

/// Cancels after so many checks.
struct Countdown : Monitor {
  explicit Countdown(int checks) : left(checks) {}
  bool cancelled() const override { return --left < 0; }
  mutable int left;
};

/// Of 300 seeds, those whose interval for the mean of 0.01·U ever misses `claimed`.
int interval_misses(double claimed) {
  int misses = 0;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Random random(seed);
    MeanBounds bounds(0.1, std::log(0.01));
    std::vector<double> logs(100);
    for (int round = 0; round < 5; ++round) {
      for (double& log : logs) log = std::log(0.01 * random.uniform());
      bounds.add_round(logs);
    }
    misses += bounds.low() <= std::log(claimed) && std::log(claimed) <= bounds.high() ? 0 : 1;
  }
  return misses;
}

}  // namespace

TEST_CASE("the interval for a bounded mean holds, and excludes wrong values") {
  CHECK(interval_misses(0.005) <= 30);
  CHECK(interval_misses(0.003) == 300);
  CHECK(interval_misses(0.05) == 300);
  // Draws that are all zero leave room for a rare large one.
  MeanBounds none(0.05, log_zero);
  none.add_round(std::vector<double>(100, log_zero));
  CHECK(none.low() == log_zero);
  CHECK(std::exp(none.high()) == Approx(1 - std::pow(0.05 / 4, 0.01)));
}

TEST_CASE("importance sampling closes the interval where the tables do not fit") {
  const auto [graph, model] =
      GENERATE(std::pair("torus:8x8", "ising:beta=-0.2,field=0.2"),
               std::pair("torus:6x6", "hardcore"), std::pair("torus:4x4", "coloring:q=5"));
  CAPTURE(graph, model);
  const Instance instance = instance_for(graph, model);
  const double truth = true_log_z(instance.model);
  CountOptions options{.epsilon = 0.2, .memory = 80'000};
  const CountEstimate estimate = count_by_mini_buckets(instance, options);
  REQUIRE(estimate.shortfall.empty());
  CHECK(estimate.importance->draws > 0);
  CHECK(estimate.high - estimate.low > 0.01);
  CHECK((estimate.low <= truth && truth <= estimate.high));
  CHECK(std::abs(std::exp(*estimate.log_z - truth) - 1) <= 0.2);
  options.execution.threads = 2;
  CHECK(count_by_mini_buckets(instance, options).log_z == estimate.log_z);
}

TEST_CASE("the bounds hold wherever the work is interrupted, and it can go on") {
  std::vector<Instance> instances = odd_cases();
  instances.push_back(instance_for("torus:6x6", "hardcore:lambda=3"));
  for (const Instance& instance : instances) {
    CAPTURE(instance.description);
    const double truth = true_log_z(instance.model);
    ImportanceCount count(instance.model,
                          {.width = 0.3, .risk = 1e-3, .memory = 1U << 24U, .seconds = 60});
    for (int checks = 0; !count.is_narrow(); checks += 7) {
      Countdown countdown(checks);
      try {
        count.narrow(countdown);
      } catch (const Interrupted&) {
        CHECK(std::isfinite(count.high()));
      }
      REQUIRE((count.low() <= truth && truth <= count.high()));
    }
  }
}

TEST_CASE("the forecast counts the starts, and auto takes mini-buckets where those are too slow") {
  // A start takes over a billion steps, and a sweep two thousand.
  const Instance instance = instance_for("regular:n=1000,d=4", "matching");
  const CountOptions options{.budget = std::chrono::hours(1), .memory = 1U << 20U};
  AnnealedCount annealing(instance, options);
  REQUIRE(
      (annealing.may_have_states(no_monitor()) && annealing.finds_target_sampler(no_monitor())));
  CHECK(annealing.seconds_to_reach(100, no_monitor()) > 32);

  const auto result =
      locus_json("count --graph regular:n=200,d=4 --model matching --budget 3s --seed 1");
  CHECK(result["method"] == "mini-buckets");
  CHECK((result["log_z_low"] <= 132.45 && result["log_z_high"] >= 132.2));
}

TEST_CASE("a count has two sides even without memory for any table") {
  const auto result = locus_json(
      "count --graph torus:4x4 --model maximal-independent-set --method mini-buckets --memory 1KiB "
      "--budget 1s --epsilon 1e-6 --seed 1");
  const double truth = true_log_z(instance_for("torus:4x4", "maximal-independent-set").model);
  CHECK(result["exit"] == 3);
  CHECK(result["table_limit"] == 0);
  CHECK(result["guarantee"]["kind"] == "bounded");
  CHECK(result["log_z"].is_null());
  CHECK(result["log_z_low"].get<double>() <= truth);
  CHECK(result["log_z_high"].get<double>() >= truth);
}

}  // namespace locus::test
