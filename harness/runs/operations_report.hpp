#pragma once

#include <span>

#include "locus/actors/core/run.hpp"
#include "locus/harness/output/report.hpp"

namespace locus {

/// As `operations`, if any were invoked.
void report_operations(Report& report, OperationFigures figures, bool in_rounds);

/// As `contradiction`, unless it is empty.
void report_contradiction(Report& report, std::span<const Operation> operations, const Graph& graph,
                          bool in_rounds);

/// For a checker of operations that has had none to judge.
void report_no_responses(Report& report);

}  // namespace locus
