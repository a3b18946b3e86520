#pragma once

#include "locus/harness/checking/story/recorded_run.hpp"

namespace locus {

/// An event-style vertex that was left waiting when a run failed at its end.
struct Waiter {
  Vertex vertex = 0;
  std::size_t last_step = 0;
  /// As in `1 is left waiting: it has had no answer from 0 (stopped)`.
  std::string words;
};

/// The first few that are blocked, or whose output the checker has waited for in vain.
std::vector<Waiter> find_waiters(const RecordedRun& run);

}  // namespace locus
