#pragma once

#include "locus/harness/checking/explore/breadth_first.hpp"
#include "locus/harness/runs/scenario.hpp"

namespace locus::exploring {

/// Adds to a scenario the inputs, faults and scripted schedule that make a run follow the trail.
void follow_trail(Scenario& scenario, const World& world, const Machines& machines,
                  const Trail& trail);

}  // namespace locus::exploring
