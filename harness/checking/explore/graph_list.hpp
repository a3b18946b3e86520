#pragma once

#include <memory>
#include <string>
#include <vector>

#include "locus/harness/options/settings.hpp"
#include "locus/harness/output/report.hpp"
#include "locus/models/base/monitor.hpp"
#include "locus/models/graph/graph.hpp"

namespace locus::exploring {

/// The graph of `--graph`, or all those of a graph6 file.
struct GraphList {
  std::shared_ptr<const Graph> first;
  /// The lines of a graph6 file; empty for any other source.
  std::vector<std::string> codes;

  std::size_t size() const { return codes.empty() ? 1 : codes.size(); }
  std::shared_ptr<const Graph> at(std::size_t place) const;
  /// Makes a scenario name that graph, without needing the file.
  void write(Settings& scenario, std::size_t place) const;
};

GraphList read_graph_list(Settings& settings, Report& report, Monitor& monitor);

}  // namespace locus::exploring
