#pragma once

#include <cstdint>
#include <optional>

#include "locus/harness/sampling/method.hpp"

// Trial runs of the samplers that stop by themselves. They have randomness of their own and count
// work, not time, so what they find depends on the instance alone, and no sample depends on them.

namespace locus {

enum class Patience : std::uint8_t { brief, long_lasting };

struct PilotResult {
  bool finished = false;
  /// On the sampler's own graph: the most that a pilot took, or those after which one was given up.
  std::uint64_t rounds = 0;
};

PilotResult pilot_cftp(const LocalModel& model, const std::vector<Territory>& territories,
                       Patience patience, Monitor& monitor);

PilotResult pilot_protocol(const Protocol& protocol, const Graph& graph, Patience patience,
                           Monitor& monitor);

}  // namespace locus
