#include "locus/harness/inference/counting/two_sides.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <chrono>
#include <cmath>

#include "locus/harness/inference/counting/importance.hpp"
#include "locus/models/exact/conditioning.hpp"
#include "locus/protocols/annealing/estimation.hpp"

namespace locus {
namespace {

using Effort = CountEstimate::ImportanceEffort;

/// Shares the budget, and δ, between annealing and importance sampling.
class TwoSides {
 public:
  TwoSides(const Instance& instance, const CountOptions& options, double importance_risk,
           Monitor& monitor)
      : instance_(instance),
        options_(options),
        importance_risk_(importance_risk),
        monitor_(monitor),
        annealing_(instance, options) {}

  CountEstimate by_mini_buckets() {
    if (!may_have_states()) return no_states(Effort{});
    return by_mini_buckets_alone();
  }

  CountEstimate by_any_means(bool is_auto) {
    if (!may_have_states()) return no_states(std::nullopt);
    const bool is_network = is_auto && instance_.parameters.family == Family::factor_graph &&
                            AncestralProposal(instance_.model).is_network();
    if (is_network && narrow_for(std::min(seconds_left() / 4, 5.0))) return finish({});
    const double rest_of_delta = options_.delta - importance_risk_;
    const bool has_network =
        options_.execution.engine.value_or(Engine::lockstep) != Engine::lockstep;
    Deadline half(monitor_, seconds_left() / 2);
    const bool has_sampler = annealing_.finds_target_sampler(half);
    if (has_sampler && is_auto && !has_network) return by_the_better();
    if (has_sampler || has_network) return by_sandwich(is_network ? rest_of_delta : options_.delta);

    if (narrow_briefly() || monitor_.cancelled()) return finish({});
    options_.warn(
        "no sampler has a guarantee here; narrowing the interval until --budget ends or Ctrl-C");
    CountEstimate annealed = annealing_.run(seconds_left() / 2, rest_of_delta, false, monitor_);
    importance().include(annealed.low, infinity);
    narrow_for(seconds_left());
    return finish(std::move(annealed));
  }

 private:
  static CountEstimate no_states(std::optional<Effort> effort) {
    CountEstimate estimate;
    estimate.importance = effort;
    estimate.kind = Estimate::Kind::zero;
    estimate.high = log_zero;
    return estimate;
  }

  bool may_have_states() {
    Deadline half(monitor_, seconds_left() / 2);
    return annealing_.may_have_states(half);
  }

  double seconds_left() const {
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start_;
    const double budget = options_.budget_seconds();
    return budget - std::min(options_.seconds_spent, budget / 2) - taken.count();
  }

  double wanted_width() const {
    return std::log1p(options_.epsilon) - std::log1p(-options_.epsilon);
  }

  ImportanceCount& importance() {
    if (importance_) return *importance_;
    return importance_.emplace(instance_.model,
                               ImportanceOptions{.width = wanted_width(),
                                                 .risk = importance_risk_,
                                                 .memory = options_.memory,
                                                 .seconds = options_.budget_seconds(),
                                                 .seed = options_.execution.seed,
                                                 .threads = options_.execution.threads});
  }

  /// False if the time ran out.
  bool work_for(double seconds, void (ImportanceCount::*work)(Monitor&)) {
    Deadline deadline(monitor_, seconds);
    try {
      (importance().*work)(deadline);
      return true;
    } catch (const Interrupted&) {
      return false;
    }
  }
  bool narrow_for(double seconds) { return work_for(seconds, &ImportanceCount::narrow); }

  /// If that does not do, it also raises the lower side by conditioning.
  bool narrow_briefly() {
    importance().include(annealing_.known_low(), infinity);
    if (narrow_for(std::min(0.4 * seconds_left(), 10.0))) return true;
    if (!annealing_.known_state()) return false;
    const double seconds = seconds_left() / 8;
    // Each elimination gets a fraction of the time, beyond what merely reading the model takes.
    const double each = seconds / 30 + 1e-6 * instance_.model.variable_count();
    ConditionedBound bound(instance_.model, *annealing_.known_state(),
                           {.memory = options_.memory, .seconds = each}, options_.execution.seed);
    Deadline deadline(monitor_, seconds);
    deadline.show("raising the lower bound");
    try {
      for (int step = 0; step < 200 && !importance().is_narrow(); ++step) {
        bound.step(deadline);
        importance().include(bound.low(), infinity);
      }
      return importance().is_narrow();
    } catch (const Interrupted&) {
      return false;
    }
  }

  CountEstimate by_mini_buckets_alone() {
    if (!narrow_briefly()) narrow_for(seconds_left());
    return finish({});
  }

  CountEstimate by_sandwich(double delta) {
    const double reserve = std::min(options_.budget_seconds() / 10, 2.0);
    CountEstimate estimate = annealing_.run(seconds_left() - reserve, delta, true, monitor_);
    if (estimate.shortfall.empty()) return estimate;
    work_for(reserve, &ImportanceCount::tighten);
    estimate.kind = Estimate::Kind::bounded;
    estimate.high = std::min(estimate.high, importance().high());
    estimate.low = std::min(estimate.low, estimate.high);
    if (estimate.log_z) estimate.log_z = (estimate.low + estimate.high) / 2;
    return estimate;
  }

  /// Unless the sandwich closes the interval, mini-buckets get at least a fifth of the time. Both
  /// intervals hold at once, so what they have in common does.
  CountEstimate by_the_better() {
    constexpr double trial_share = 0.2;
    // A small risk costs importance sampling little.
    if (!importance_) importance_risk_ = options_.delta / 10;
    const bool is_long = annealing_.seconds_to_reach(wanted_width(), monitor_) > seconds_left() / 2;
    if (is_long) {
      importance().include(annealing_.known_low(), infinity);
      if (narrow_for(trial_share * seconds_left())) return finish({});
      // With all the time, they would about halve their width.
      const double to_beat =
          std::max(wanted_width(), (importance().high() - importance().low()) / 2);
      if (annealing_.seconds_to_reach(to_beat, monitor_) > seconds_left()) {
        if (!monitor_.cancelled()) warn_of_long_sandwich();
        return by_mini_buckets_alone();
      }
    }
    CountEstimate estimate = annealing_.run(seconds_left() * (is_long ? 1 : 1 - trial_share),
                                            options_.delta - importance_risk_, true, monitor_);
    if (estimate.shortfall.empty()) return estimate;
    ImportanceCount& bounds = importance();
    const double width = estimate.high - estimate.low;
    bounds.include(estimate.low, estimate.high);
    narrow_for(seconds_left());
    if (bounds.high() - bounds.low() < width) return finish(std::move(estimate));
    return estimate;
  }

  void warn_of_long_sandwich() const {
    options_.warn(fmt::format(
        "sandwich may need about {} for --epsilon {}; narrowing the interval by mini-buckets until "
        "--budget ends or Ctrl-C",
        rough_time(annealing_.seconds_to_reach(wanted_width(), monitor_)), options_.epsilon));
  }

  CountEstimate finish(CountEstimate estimate) {
    const ImportanceCount& bounds = importance();
    if (bounds.high() == log_zero) return no_states(Effort{});
    estimate.kind = Estimate::Kind::bounded;
    estimate.importance = Effort{bounds.draws(), bounds.table_limit()};
    // Bounds that cross are one of the failures that δ allows for.
    estimate.low = std::min(bounds.low(), bounds.high());
    estimate.high = bounds.high();
    estimate.log_z.reset();
    if (bounds.is_narrow()) {
      // The harmonic mean of the ends has the same relative error towards both.
      estimate.log_z = estimate.low - std::log((1 + std::exp(estimate.low - estimate.high)) / 2);
      estimate.status = ExitStatus::done;
      estimate.shortfall.clear();
    } else {
      const bool is_cancelled = monitor_.cancelled();
      estimate.status = is_cancelled ? ExitStatus::interrupted : ExitStatus::cannot_be_met;
      estimate.shortfall =
          fmt::format("{} before the interval was within --epsilon {}",
                      is_cancelled ? "interrupted" : "--budget ended", options_.epsilon);
    }
    return estimate;
  }

  const Instance& instance_;
  const CountOptions& options_;
  double importance_risk_;
  Monitor& monitor_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  AnnealedCount annealing_;
  std::optional<ImportanceCount> importance_;
};

}  // namespace

CountEstimate count_by_mini_buckets(const Instance& instance, const CountOptions& options,
                                    Monitor& monitor) {
  return TwoSides(instance, options, options.delta, monitor).by_mini_buckets();
}

CountEstimate count_from_both_sides(const Instance& instance, const CountOptions& options,
                                    bool is_auto, Monitor& monitor) {
  return TwoSides(instance, options, options.delta / 2, monitor).by_any_means(is_auto);
}

}  // namespace locus
