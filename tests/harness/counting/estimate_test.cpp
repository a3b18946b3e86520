#include "locus/harness/inference/counting/estimate.hpp"

#include <catch2/catch.hpp>
#include <numeric>

#include "cases.hpp"
#include "locus/harness/inference/counting/annealer.hpp"
#include "support/files.hpp"
#include "support/program.hpp"

namespace locus::test {
namespace {

bool covers(const Estimate& estimate, double truth) {
  return estimate.low <= truth && truth <= estimate.high;
}

/// Over seeds from 0 on. Each estimate must be complete, and as narrow as was asked for.
int misses(const Instance& instance, CountOptions options, std::uint64_t seeds) {
  const double truth = true_log_z(instance.model);
  const bool is_proved = options.estimator == Estimator::sandwich;
  int count = 0;
  for (; options.execution.seed < seeds; ++options.execution.seed) {
    const Estimate estimate = estimate_count(instance, options);
    REQUIRE(estimate.shortfall.empty());
    REQUIRE(estimate.kind == (is_proved ? Estimate::Kind::bounded : Estimate::Kind::empirical));
    REQUIRE(std::exp(*estimate.log_z - estimate.low) <= 1 + options.epsilon + 1e-9);
    REQUIRE(std::exp(*estimate.log_z - estimate.high) >= 1 - options.epsilon - 1e-9);
    count += covers(estimate, truth) ? 0 : 1;
  }
  return count;
}

/// Cancels, as Ctrl-C would, once so many scans have been handed out.
struct Impatience : Monitor {
  explicit Impatience(double scans) : left(scans) {}
  bool cancelled() const override { return left < 0; }

  BatchRunner runner() {
    return [this](const Annealer& annealer, std::span<const RunBatch> batches, Monitor& monitor) {
      for (const RunBatch& batch : batches) left -= static_cast<double>(batch.steps() * batch.runs);
      return run_batches_here(annealer, batches, monitor);
    };
  }

  double left;
};

Estimate estimate_within(double scans, const Instance& instance, CountOptions options) {
  Impatience impatience(scans);
  options.run_batches = impatience.runner();
  return estimate_count(instance, options, impatience);
}

nlohmann::json count(const std::string& arguments) {
  nlohmann::json result = locus_json("count --seed 1 " + arguments);
  result.erase("wall_s");
  return result;
}

bool says(const nlohmann::json& result, const std::string& words) {
  return result.value("error", "").find(words) != std::string::npos;
}

}  // namespace

TEST_CASE("the sandwich covers the truth on five families") {
  int total = 0;
  for (const Instance& instance : five_families()) total += misses(instance, {}, 20);
  CHECK(total <= 5);
}

TEST_CASE("the sandwich takes any factor graph") {
  int total = 0;
  for (const Instance& instance : odd_cases()) total += misses(instance, {.epsilon = 0.2}, 3);
  CHECK(total <= 1);
}

TEST_CASE("the product estimators cover the truth on five families") {
  const Estimator estimator = GENERATE(Estimator::svv, Estimator::fixed, Estimator::jvv);
  CAPTURE(name_of(estimator));
  int total = 0;
  for (const Instance& instance : five_families()) total += misses(instance, {estimator}, 4);
  total += misses(instance_for("cycle:5", "ising:beta=-0.4,field=0.3", {"0=1"}), {estimator}, 2);
  total +=
      misses(instance_for("path:5", "hardcore:lambda=3"), {estimator, FixedSchedule::linear}, 2);
  CHECK(total <= 2);
}

TEST_CASE("the product estimators cover the truth where nearly every draw is the same") {
  const Estimator estimator = GENERATE(Estimator::jvv, Estimator::svv, Estimator::fixed);
  CAPTURE(name_of(estimator));
  const Instance instance = instance_for("cycle:12", "hardcore:lambda=0.001");
  CHECK(misses(instance, {.estimator = estimator, .epsilon = 0.003}, 40) <= 1);
}

TEST_CASE("those checks catch a sampler whose fugacity is a little off") {
  const Estimator estimator = GENERATE(Estimator::sandwich, Estimator::svv, Estimator::jvv);
  const Instance instance = instance_for("grid:3x3", "independent-set");
  const Instance skewed = instance_for("grid:3x3", "hardcore:lambda=0.88");
  CountOptions options{estimator};
  options.run_batches = [&](const Annealer& right, std::span<const RunBatch> batches,
                            Monitor& monitor) {
    const Annealer wrong(skewed, State(9),
                         {.estimator = estimator, .execution = right.network().execution()});
    return run_batches_here(wrong, batches, monitor);
  };
  CHECK(misses(instance, options, 5) == 5);
}

TEST_CASE("where the scans are trapped, true starts keep the interval wide and false ones do not") {
  // Nearly all the weight is on one state, which no scan finds or leaves.
  constexpr Variable size = 16;
  ModelBuilder builder(size, 2);
  std::vector<Variable> scope(size);
  std::iota(scope.begin(), scope.end(), 0);
  std::vector<double> weights(1U << size, 1);
  weights.back() = 1e7;
  builder.add_weights(scope, weights);
  const Instance instance = instance_of(std::move(builder).build());
  const double truth = true_log_z(instance.model);
  CHECK(covers(estimate_within(4000, instance, {}), truth));

  CountOptions options;
  options.run_batches = [](const Annealer& annealer, std::span<const RunBatch> batches,
                           Monitor& monitor) {
    std::vector<RunBatch> unproved(batches.begin(), batches.end());
    for (RunBatch& batch : unproved) batch.origin = RunBatch::Origin::easy_end;
    return run_batches_here(annealer, unproved, monitor);
  };
  CHECK(estimate_count(instance, options).high < truth - 1);
}

TEST_CASE("an interrupted estimate keeps the wider interval that it had reached") {
  const Estimator estimator = GENERATE(Estimator::sandwich, Estimator::jvv);
  const Instance instance = instance_for("torus:4x4", "ising:beta=0.2");
  double width = infinity;
  for (const double scans : {0.0, 2e4, 5e6}) {
    const Estimate estimate =
        estimate_within(scans, instance, {.estimator = estimator, .epsilon = 0.001});
    CHECK(estimate.status == ExitStatus::interrupted);
    CHECK(covers(estimate, 11.7714703585416));
    CHECK(estimate.log_z.has_value() == (scans > 0));
    CHECK(estimate.high - estimate.low < width / 2);
    width = estimate.high - estimate.low;
  }
}

TEST_CASE("a seed gives one answer on any number of threads, and another seed another") {
  const std::string method = GENERATE(as<std::string>{}, "sandwich", "svv", "fixed", "jvv");
  const std::string arguments = "--graph grid:3x3 --model matching --method " + method;
  const nlohmann::json result = count(arguments + " --threads 1");
  CHECK(result["exit"] == 0);
  CHECK(result["method"] == method);
  CHECK(result["sweeps"] > 0);
  CHECK(result["rounds"] > 0);
  CHECK(result["schedule"].empty() == (method == "jvv"));
  CHECK(count(arguments + " --threads 5") == result);
  CHECK(locus_json("count --seed 2 " + arguments)["log_z"] != result["log_z"]);
}

TEST_CASE("a count over a lossy network equals the lockstep count") {
  const std::string method = GENERATE(as<std::string>{}, "sandwich", "jvv");
  const std::string arguments =
      "--graph path:4 --model hardcore:lambda=0.5 --epsilon 0.3 --method " + method;
  const nlohmann::json expected = count(arguments + " --engine lockstep");
  const nlohmann::json result = count(arguments + " --engine simulated --loss 20%");
  CHECK(result["exit"] == 0);
  CHECK(result["messages"]["retransmitted"] > 0);
  for (const char* key : {"log_z", "log_z_low", "log_z_high", "schedule", "sweeps", "rounds"}) {
    CHECK(result[key] == expected[key]);
  }
  const nlohmann::json unprotected = count(arguments + " --loss 20% --links raw");
  CHECK(unprotected["exit"] == 3);
  CHECK(unprotected["log_z"].is_null());
}

TEST_CASE("auto is exact where that is cheap, and else a sandwich") {
  const std::string arguments = "--graph regular:n=150,d=4 --model ising:beta=0.1";
  CHECK(count("--graph petersen --model coloring:q=7 --epsilon 0.2")["count"] == "27767880");
  const nlohmann::json result = count(arguments + " --memory 1MiB");
  CHECK(result["exit"] == 0);
  CHECK(result["method"] == "sandwich");
  CHECK(result["guarantee"]["kind"] == "bounded");
  const nlohmann::json dimers =
      count("--graph grid:10x10 --model perfect-matching --memory 1KiB --budget 1s");
  CHECK(dimers["method"] == "mini-buckets");
  CHECK(dimers["sweeps"] == 0);
}

TEST_CASE("without a guaranteed sampler mini-buckets give the upper side") {
  // Runs from the disordered side alone would agree on a value that is 16.7 too low.
  const nlohmann::json result =
      count("--graph complete:300 --model potts:q=10,beta=0.017 --method sandwich --budget 1s");
  CHECK(result["exit"] == 3);
  CHECK(result["guarantee"]["kind"] == "bounded");
  CHECK(result["log_z"].is_null());
  CHECK(result["log_z_high"] >= 784.616994);
  CHECK(result["log_z_low"] <= 784.616994);
}

TEST_CASE("the budget and Ctrl-C end a count with an interval, and write no file") {
  const ScratchFolder folder;
  const std::string arguments =
      "--graph torus:8x8 --model ising:beta=0.2 --method sandwich --epsilon 1e-6";
  const nlohmann::json timed = count(arguments + " --budget 1s --out " + folder.path("z.PR"));
  CHECK(timed["exit"] == 3);
  CHECK(says(timed, "--budget"));
  CHECK(!std::filesystem::exists(folder.path("z.PR")));

  const Outcome stopped =
      shell("timeout --preserve-status -s INT 1 locus count --json --seed 1 " + arguments);
  CHECK(stopped.status == 130);
  CHECK_THAT(stopped.err, Catch::Contains("days"));
  for (const nlohmann::json& result : {timed, nlohmann::json::parse(stopped.out)}) {
    CHECK(result["log_z_low"] <= 47.0101474223883);
    CHECK(result["log_z_high"] >= 47.0101474223883);
  }
}

TEST_CASE("count refuses what it cannot do, and options without effect") {
  const std::string ising = "--graph torus:100x100 --model ising:beta=0.2 ";
  CHECK(says(count(ising + "--method jvv --threads 1"), "days"));
  CHECK(says(count(ising + "--method svv --epsilon 1e-5 --threads 1"), "days"));
  CHECK(says(count(ising + "--method svv --schedule linear"), "--schedule"));
  CHECK(says(count(ising + "--method exact --delta 0.1"), "--delta"));
  CHECK(says(count(ising + "--delta 1"), "--delta"));
  CHECK(estimate_count(rough_factor_graph(), {Estimator::svv}).status == ExitStatus::cannot_be_met);
}

TEST_CASE("models with nothing to anneal are answered at once") {
  const std::string method = GENERATE(as<std::string>{}, "sandwich", "svv", "fixed", "jvv");
  const nlohmann::json none = count("--graph complete:4 --model coloring:q=3 --method " + method);
  CHECK(none["exit"] == 0);
  CHECK(none["count"] == "0");
  const nlohmann::json free = count("--graph path:5 --model potts:q=3,beta=0 --method " + method);
  CHECK(free["log_z"].get<double>() == Approx(5 * std::log(3)));
  CHECK(free["sweeps"] == 0);
}

}  // namespace locus::test
