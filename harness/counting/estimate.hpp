#pragma once

#include <string>
#include <vector>

#include "locus/harness/counting/count_options.hpp"
#include "locus/harness/output/report.hpp"
#include "locus/models/gibbs/instance.hpp"

namespace locus {

/// What sampling has shown of ln Z.
struct Estimate {
  enum class Kind : std::uint8_t {
    /// The interval holds with probability 1 − δ, by proof.
    bounded,
    /// It rests on measured variances.
    empirical,
    /// There is no upper bound.
    lower_bound,
    /// A search proved that Z = 0.
    zero,
  };

  Kind kind = Kind::lower_bound;
  /// log_zero if nothing is known.
  double low = log_zero;
  double high = -log_zero;
  /// Nothing until sampling has given an interval.
  std::optional<double> log_z;

  /// Why the interval is wider than was asked for. Empty if it is not.
  std::string shortfall;
  ExitStatus status = ExitStatus::done;
  /// How the target's samples were drawn, in words.
  std::string starts;

  /// The finite values of β in order: every `schedule_stride`th, and the last.
  std::vector<double> schedule;
  std::uint64_t schedule_stride = 1;
  bool schedule_ends_at_infinity = false;
  /// Steps in β; for `jvv`, variables.
  std::uint64_t schedule_length = 0;
  /// Summed over all runs, without those that drew their starts.
  std::uint64_t sweeps = 0;
  /// With the runs that do not wait for one another side by side.
  std::uint64_t rounds = 0;
  Traffic traffic;
};

/// Returns what was reached also when the budget ends or the monitor cancels.
Estimate estimate_count(const Instance& instance, const CountOptions& options,
                        Monitor& monitor = no_monitor());

/// Fails the report if the estimate has a shortfall.
void report_estimate(Report& report, const Estimate& estimate, const CountOptions& options,
                     const Graph& graph);

}  // namespace locus
