#pragma once

#include "locus/harness/checking/explore/breadth_first.hpp"

namespace locus::exploring {

/// Looks among the expanded states for a fair run that never ends, and has a probability above 0
/// against some order of events. Sets the coverage's `has_loop`, and its trail if such a run fails.
void find_endless_run(Space& space, const Reached& reached, const Pulse& pulse, Coverage& coverage);

}  // namespace locus::exploring
