#pragma once

#include <optional>
#include <string>

#include "locus/models/base/monitor.hpp"
#include "locus/models/graph/graph.hpp"

namespace locus {

/// Each part is missing where it would take more than about the given seconds to find.
struct SpanningTrees {
  /// The natural logarithm; minus infinity for a disconnected graph.
  std::optional<double> log_count;
  /// In decimal, digit for digit.
  std::optional<std::string> count;
};

/// By Kirchhoff's theorem: the determinant of the Laplacian without one row and column.
SpanningTrees count_spanning_trees(const Graph& graph, Monitor& monitor = no_monitor(),
                                   double seconds = 1);

/// Throws a Refusal if the graph is in pieces.
void require_spanning_tree(const Graph& graph);

}  // namespace locus
