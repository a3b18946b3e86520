#pragma once

#include "locus/harness/maelstrom/plan.hpp"
#include "locus/harness/options/settings.hpp"
#include "locus/harness/output/report.hpp"

namespace locus::maelstrom {

/// All but the nemeses' faults. As in Maelstrom, its options are accepted with every workload.
Plan read_plan(Settings& settings, Report& report, Monitor& monitor);

}  // namespace locus::maelstrom
