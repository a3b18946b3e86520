#pragma once

#include <chrono>
#include <string>

#include "locus/protocols/annealing/estimate.hpp"
#include "locus/protocols/annealing/run_source.hpp"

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
  double seconds_taken() const;

 private:
  Monitor& outer_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double seconds_;
  std::string caption_;
};

/// An estimate under way: what every estimator works with. An estimator keeps `estimate` true at
/// all times, since any call to run() may throw and so end it.
class Estimation {
 public:
  Estimation(RunSource& its_source, const EstimateRequest& its_options, Deadline& its_deadline,
             Estimate& its_estimate)
      : source(its_source), request(its_options), deadline(its_deadline), estimate(its_estimate) {}

  /// The one way by which estimators sample. It numbers the batches and counts their scans.
  std::vector<Measurements> run(std::vector<RunBatch> batches);

  /// Finds a guaranteed sampler of the target and notes it, or throws a Refusal.
  void require_target_sampler(Monitor& monitor);
  /// Takes the interval, within what was known without sampling, and shows it.
  void set_interval(double low, double high);
  /// `beta_at(i)` for i up to `length`.
  void set_schedule(std::uint64_t length, const std::function<double(std::uint64_t)>& beta_at);

  /// Warns if so much more work is unlikely to fit the budget, unless it has said about that.
  void warn_if_long(double seconds);

  RunSource& source;
  const EstimateRequest& request;
  Deadline& deadline;
  Estimate& estimate;

 private:
  std::uint64_t batches_made_ = 0;
  double seconds_forecast_ = 0;
};

/// As in "3 days".
std::string rough_time(double seconds);

// The estimators. Each returns once the interval is as narrow as was asked for, or sets a
// shortfall.

void estimate_by_sandwich(Estimation& estimation);
/// About how long that takes to narrow ln Z to this width, if the chain mixes well. The target must
/// have a sampler.
double forecast_sandwich(const RunSource& source, double width, double delta, Monitor& monitor);
/// `svv`, `fixed` and `jvv`.
void estimate_by_product(Estimation& estimation);

}  // namespace locus
