#pragma once

#include "locus/harness/output/report.hpp"
#include "locus/models/base/monitor.hpp"
#include "locus/models/graph/graph.hpp"

namespace locus {

/// Reports components, degrees and attributes, and the diameter and spanning trees where cheap.
void report_graph_facts(Report& report, const Graph& graph, Monitor& monitor);

}  // namespace locus
