#pragma once

#include "locus/harness/checking/hunt/deadline.hpp"
#include "locus/harness/checking/hunt/trial.hpp"

namespace locus {

struct HuntResult {
  /// Up to and including the one that failed.
  std::uint32_t tries = 0;
  std::optional<FailedTrial> failure;
  /// The faults and changes of the try that failed.
  std::size_t faults_at_first = 0;
  /// Whether the budget or the user ended the hunt.
  bool cut_short = false;
  /// Whether some try has answered an operation.
  bool has_responses = false;
};

/// The first try is the scenario as it is. The others add seeded delays and faults to it.
/// Within the deadline, which must be the runner's monitor too, the result depends on the
/// scenario's seed and not on the threads.
HuntResult hunt(const TrialRunner& runner, std::uint32_t tries, DeadlineMonitor& deadline);

}  // namespace locus
