#pragma once

#include "locus/harness/checking/hunt/trial.hpp"

namespace locus {

/// Schedules by random priorities, after Burckhardt and others' PCT. A message begins a chain
/// unless it is the only answer to another. Chains of a lower priority wait until those above have
/// run, and at a few random messages a chain drops below all. So a failure that needs one message
/// to be very late is found about as often however late that must be.
class Priorities {
 public:
  /// From a run without faults.
  Priorities(const TrialRunner& runner, const TurnLog& log);

  /// Whether such long waits are among the delays that the hunt may choose.
  /// An invariant must hold whatever the delays, but the end of a run may count on a bound.
  bool are_allowed(bool judges_end) const { return are_allowed_ && !(judges_end && has_bound_); }
  /// Each priority waits `step` longer than the one above.
  std::vector<Cue> draw(Time step, Random& random) const;

 private:
  bool are_allowed_ = false;
  bool has_bound_ = false;
  bool keeps_order_ = false;
  std::vector<Cue> messages_;
  std::vector<Cue> chains_;
};

}  // namespace locus
