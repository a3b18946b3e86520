#pragma once

#include <string>

#include "locus/harness/options/settings.hpp"
#include "locus/harness/output/report.hpp"
#include "locus/models/base/monitor.hpp"
#include "locus/models/exact/elimination.hpp"
#include "locus/models/gibbs/instance.hpp"
#include "locus/models/graph/graph.hpp"

namespace locus {

/// Reads the "Graph" and "Model" options, and reports `graph` and `model`.
Instance read_instance(Settings& settings, Report& report, Monitor& monitor);
/// The same, for callers that only draw from it, and so can take `spanning-tree` too.
Instance read_instance_to_sample(Settings& settings, Report& report, Monitor& monitor);

/// Reads the "Limits" options. Threads are left to the caller, for whom they may mean more.
EliminationOptions read_elimination_options(Settings& settings);

/// The named models, for a command's notes.
std::string model_help();

/// Loads the graph that --graph and --format describe, and reports it.
Graph read_graph(Settings& settings, Report& report, Monitor& monitor);
/// The same, but of a graph6 file it is the first graph, and `codes` gets all its lines.
Graph read_graphs(Settings& settings, std::vector<std::string>& codes, Report& report,
                  Monitor& monitor);

}  // namespace locus
