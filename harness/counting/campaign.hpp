#pragma once

#include <chrono>
#include <string>

#include "locus/harness/counting/annealer.hpp"
#include "locus/harness/counting/estimate.hpp"

namespace locus {

/// Cancels also once its time is up, and shows progress under a caption of its own.
class Deadline : public Monitor {
 public:
  Deadline(Monitor& outer, double seconds) : outer_(outer), seconds_(seconds) {}

  bool cancelled() const override;
  void progress(std::string_view activity, double done, double total) override {
    outer_.progress(caption_.empty() ? activity : caption_, done, total);
  }
  /// Not while other threads are at work.
  void show(std::string caption);

 private:
  Monitor& outer_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double seconds_;
  std::string caption_;
};

/// An estimate under way: what every estimator works with. An estimator keeps `estimate` true at
/// all times, since any call to run() may throw and so end it.
class Campaign {
 public:
  Campaign(const Annealer& its_annealer, const CountOptions& its_options, Deadline& its_deadline,
           Estimate& its_estimate)
      : annealer(its_annealer),
        options(its_options),
        deadline(its_deadline),
        estimate(its_estimate) {}

  /// The one way by which estimators sample. It numbers the batches and keeps the account.
  std::vector<BatchResult> run(std::vector<RunBatch> batches);

  /// Finds a guaranteed sampler of the target and notes it, or throws a Refusal.
  const SamplingPlan& require_target_sampler(Monitor& monitor);
  /// Takes the interval, within what was known without sampling, and shows it.
  void set_interval(double low, double high);
  /// `beta_at(i)` for i up to `length`.
  void set_schedule(std::uint64_t length, const std::function<double(std::uint64_t)>& beta_at);

  /// About how long so many sweeps take.
  double seconds_for(double sweeps) const;
  /// Warns if work of this length is unlikely to fit the budget.
  void warn_if_long(double seconds) const;

  const Annealer& annealer;
  const CountOptions& options;
  Deadline& deadline;
  Estimate& estimate;

 private:
  std::uint64_t batches_made_ = 0;
};

/// As in "3 days".
std::string rough_time(double seconds);

struct Moments {
  double count = 0;
  double mean = 0;
  double squares = 0;

  void add(double value) {
    const double offset = value - mean;
    mean += offset / ++count;
    squares += offset * (value - mean);
  }
  double variance() const { return count > 1 ? squares / (count - 1) : 0; }
};

// The estimators. Each returns once the interval is as narrow as was asked for, or sets a
// shortfall.

void estimate_by_sandwich(Campaign& campaign);
/// `svv`, `fixed` and `jvv`.
void estimate_by_product(Campaign& campaign);

}  // namespace locus
