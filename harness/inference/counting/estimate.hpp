#pragma once

#include <memory>
#include <optional>

#include "locus/harness/inference/counting/count_options.hpp"
#include "locus/models/gibbs/instance.hpp"

namespace locus {

/// With what it cost on the network.
struct CountEstimate : Estimate {
  /// With the runs that do not wait for one another side by side.
  std::uint64_t rounds = 0;
  Traffic traffic;

  struct ImportanceEffort {
    std::uint64_t draws = 0;
    /// On the entries of a mini-bucket; 0 if there were none.
    std::uint64_t table_limit = 0;
  };
  /// Set if the upper side is that of mini-buckets and importance sampling.
  std::optional<ImportanceEffort> importance;
};

class AnnealerSource;

/// An estimator of protocols/annealing, with what can be known before it runs. The instance and
/// the options must outlive it.
class AnnealedCount {
 public:
  AnnealedCount(const Instance& instance, const CountOptions& options);
  ~AnnealedCount();

  /// Searches for a state, until the monitor cancels. False if Z = 0 is proved.
  bool may_have_states(Monitor& monitor);
  /// The log weight of the state that was found, less its rounding, or log_zero.
  double known_low() const;
  const std::optional<State>& known_state() const { return feasible_; }
  /// After may_have_states. If it is false, run() does not look again.
  bool finds_target_sampler(Monitor& monitor);
  /// Once that has found one: about how long the sandwich takes to narrow ln Z to this width.
  double seconds_to_reach(double width, Monitor& monitor) const;
  CountEstimate run(double seconds, double delta, bool warns, Monitor& monitor);

 private:
  AnnealerSource& source_for(const State& feasible);

  const Instance& instance_;
  const CountOptions& options_;
  std::optional<State> feasible_;
  std::unique_ptr<AnnealerSource> source_;
};

/// Returns what was reached also when the budget ends or the monitor cancels.
CountEstimate estimate_count(const Instance& instance, const CountOptions& options,
                             Monitor& monitor = no_monitor());

}  // namespace locus
