#pragma once

#include <string>

#include "locus/harness/checking/story/influence.hpp"

namespace locus {

/// As in `0 gets "vote" from 2: role = leader`: what prompted a step, and what it changed.
std::string describe_step(const RecordedRun& run, std::size_t place,
                          const StepInfluence& influence);

/// A message that never arrived.
std::string describe_loss(const TraceEvent& loss, const Graph& graph);

}  // namespace locus
