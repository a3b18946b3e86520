#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "locus/actors/faults/schedule.hpp"

namespace locus {

/// Keeps the time for which each of a checker's conditions has been false. A fault starts the count
/// anew, once it is over.
class Deadlines {
 public:
  /// The schedule is the one that the protocol sees.
  Deadlines(const FaultSchedule& schedule, Moment within);

  /// What is false at this moment. The moments must not decrease.
  void note(Moment moment, const std::vector<std::string>& unmet);
  /// The next moment that needs a note even if no output changes, or `never`.
  Moment next_look() const;
  /// A condition that has been false for too long by the last note.
  std::optional<std::string> overdue() const;
  /// Whether a run that ends then has had the calm that it takes to be overdue.
  bool can_expire_by(Moment end) const { return deadline_from(0) <= end; }

 private:
  Moment deadline_from(Moment since) const;

  Moment within_;
  Periods unrest_;
  Moment latest_ = -1;
  /// Of those that are false.
  std::map<std::string, Moment> deadlines_;
};

}  // namespace locus
