#pragma once

#include <vector>

#include "locus/models/graph/graph.hpp"

namespace locus {

/// Where one of a vertex's ports leads, if that is not simply its place among the neighbours.
struct PortEnd {
  /// In the graph of all edges that ever exist.
  Arc arc = 0;
  bool up = true;

  bool operator==(const PortEnd&) const = default;
};

/// By port. A link gets the next number when it first comes up and keeps it, so the numbers tell
/// nothing of links to come.
using PortTable = std::vector<PortEnd>;

}  // namespace locus
