#pragma once

#include "locus/harness/runs/scenario.hpp"

namespace locus {

/// The scenario with vertices in place of each fault's `where`.
///
/// A run must know its faults from the start, since even one that is yet to come changes how links
/// behave. So this guesses them, and rehearses the run until each guess fits what it then shows.
Scenario aim_faults(Scenario scenario, Report& report, const Monitor& monitor);

}  // namespace locus
