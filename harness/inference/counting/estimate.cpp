#include "locus/harness/inference/counting/estimate.hpp"

#include <algorithm>
#include <cmath>

#include "locus/harness/inference/counting/annealer.hpp"
#include "locus/models/exact/feasible.hpp"
#include "locus/protocols/annealing/estimation.hpp"
#include "locus/protocols/annealing/estimators.hpp"

namespace locus {

/// Hands an estimator's batches to the options' runner, and keeps the account of their cost.
class AnnealerSource final : public RunSource {
 public:
  AnnealerSource(const Instance& instance, const State& feasible, const CountOptions& options)
      : options_(options), annealer_(instance, feasible, options) {}

  const Model& target() const override { return annealer_.instance().model; }
  const AnnealingPath& path() const override { return annealer_.path(); }
  const State& reference(Monitor& monitor) const override { return annealer_.reference(monitor); }

  std::vector<Measurements> run(std::span<const RunBatch> batches, Monitor& monitor) override {
    std::vector<Measurements> measurements;
    measurements.reserve(batches.size());
    std::uint64_t longest = 0;
    for (BatchResult& result : options_.run_batches(annealer_, batches, monitor)) {
      measurements.push_back(std::move(result.numbers));
      traffic_ += result.traffic;
      longest = std::max(longest, result.rounds);
    }
    rounds_ += longest;
    return measurements;
  }

  TargetSampler target_sampler(Monitor& monitor) const override {
    if (has_given_up_) throw Refusal("no sampler with a guarantee was found");
    const SamplingPlan& plan = annealer_.target_plan(monitor);
    return {plan.protocol, plan.guarantee, plan.distributed};
  }

  double seconds_for(double scans) const override {
    return scans * annealer_.network().seconds_per_scan() / options_.execution.threads;
  }

  double seconds_for_starts(double starts, Monitor& monitor) const override {
    // Half the threads are busy with runs that need none.
    return starts * annealer_.seconds_per_start(options_.budget_seconds() / 20, monitor) /
           std::max(1U, options_.execution.threads / 2);
  }

  void give_up_on_target() { has_given_up_ = true; }
  std::uint64_t rounds() const { return rounds_; }
  const Traffic& traffic() const { return traffic_; }

 private:
  const CountOptions& options_;
  Annealer annealer_;
  std::uint64_t rounds_ = 0;
  Traffic traffic_;
  bool has_given_up_ = false;
};

AnnealedCount::AnnealedCount(const Instance& instance, const CountOptions& options)
    : instance_(instance), options_(options) {}

AnnealedCount::~AnnealedCount() = default;

AnnealerSource& AnnealedCount::source_for(const State& feasible) {
  if (!source_) source_ = std::make_unique<AnnealerSource>(instance_, feasible, options_);
  return *source_;
}

bool AnnealedCount::may_have_states(Monitor& monitor) {
  try {
    FeasibleSearch search = find_feasible_state(instance_.model, monitor);
    if (search.outcome == FeasibleSearch::Outcome::found) feasible_ = std::move(search.state);
    return search.outcome != FeasibleSearch::Outcome::none;
  } catch (const Interrupted&) {
    return true;
  }
}

double AnnealedCount::known_low() const {
  const double log_weight = feasible_ ? instance_.model.log_weight(*feasible_) : log_zero;
  return log_weight - 1e-12 * (1 + std::abs(log_weight));
}

bool AnnealedCount::finds_target_sampler(Monitor& monitor) {
  if (!feasible_) return false;
  monitor.progress("looking for a sampler with a guarantee", 0, 0);
  try {
    source_for(*feasible_).target_sampler(monitor);
    return true;
  } catch (const Error&) {
    // A refusal, or the end of the time.
    if (source_) source_->give_up_on_target();
    return false;
  }
}

double AnnealedCount::seconds_to_reach(double width, Monitor& monitor) const {
  try {
    return forecast_sandwich(*source_, width, options_.delta, monitor);
  } catch (const Interrupted&) {
    return infinity;
  }
}

CountEstimate AnnealedCount::run(double seconds, double delta, bool warns, Monitor& monitor) {
  EstimateRequest request{.estimator = options_.estimator,
                          .schedule = options_.schedule,
                          .epsilon = options_.epsilon,
                          .delta = delta,
                          .budget_seconds = seconds,
                          .is_budget_given = options_.budget.has_value(),
                          .warn = options_.warn};
  if (!warns) request.warn = [](std::string_view) {};
  const auto source = [this](const State& feasible) -> RunSource& { return source_for(feasible); };
  CountEstimate estimate{estimate_log_z(instance_.model, request, source, monitor)};
  if (source_) {
    estimate.rounds = source_->rounds();
    estimate.traffic = source_->traffic();
  }
  return estimate;
}

CountEstimate estimate_count(const Instance& instance, const CountOptions& options,
                             Monitor& monitor) {
  return AnnealedCount(instance, options)
      .run(options.budget_seconds(), options.delta, true, monitor);
}

}  // namespace locus
