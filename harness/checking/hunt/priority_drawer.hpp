#pragma once

#include "locus/harness/checking/hunt/trial.hpp"

namespace locus {

/// Schedules by random priorities, after Burckhardt and others' PCT. A message begins a chain
/// unless it is the only answer to another. Chains of a lower priority wait until those above have
/// run, and at a few random messages a chain drops below all. So a failure that needs one message
/// to be very late is found about as often however late that must be.
class PriorityDrawer {
 public:
  /// From a run without faults.
  PriorityDrawer(const TrialRunner& runner, const TurnLog& log);

  /// Whether such long waits are among the delays that the hunt may choose.
  /// An invariant must hold whatever the delays, but the end of a run may count on a bound.
  bool are_allowed(bool judges_end) const { return are_allowed_ && !(judges_end && has_bound_); }
  /// Each priority waits `step` longer than the one above.
  std::vector<Cue> draw(Time step, Random& random) const;

  /// Whether some turn sends to several, of whom a part can be made to wait.
  bool has_broadcasts() const { return !broadcasts_.empty() && !keeps_order_; }
  /// One broadcast reaches a minority, and the others only long after a run of this `length` is
  /// over. Mostly its sender has had a head start, so that all others meet what it has half done.
  std::vector<Cue> tear_broadcast(Time length, Time delay, Random& random) const;

 private:
  /// What one turn has sent.
  struct Batch {
    Vertex sender = 0;
    Time time = 0;
    std::vector<Cue> messages;
  };

  bool are_allowed_ = false;
  bool has_bound_ = false;
  bool keeps_order_ = false;
  std::vector<Cue> messages_;
  std::vector<Cue> chains_;
  std::vector<Batch> broadcasts_;
  /// Those of turns that no message has prompted.
  std::vector<Batch> openings_;
};

}  // namespace locus
