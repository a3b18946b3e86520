#pragma once

#include "locus/harness/maelstrom/plan.hpp"
#include "locus/harness/options/settings.hpp"
#include "locus/harness/output/report.hpp"

namespace locus::maelstrom {

/// Fills in the nodes' names, their topology, their links and the scenario's faults.
void read_cluster(Settings& settings, Plan& plan, Report& report, Monitor& monitor);

}  // namespace locus::maelstrom
