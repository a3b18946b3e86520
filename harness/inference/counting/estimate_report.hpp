#pragma once

#include "locus/harness/inference/counting/estimate.hpp"
#include "locus/harness/output/report.hpp"

namespace locus {

/// Fails the report if the estimate has a shortfall.
void report_estimate(Report& report, const CountEstimate& estimate, const CountOptions& options,
                     const Graph& graph);

}  // namespace locus
