#pragma once

#include <cstdint>

#include "locus/models/base/random.hpp"
#include "locus/models/graph/graph.hpp"

// The graphs on which sampling independent sets takes as many rounds as the diameter. Each is made
// of copies of one bipartite gadget, numbered copy by copy. A vertex has the attributes `gadget`,
// its copy, and `side`: 1 on the left, -1 on the right and 0 inside a tree.

namespace locus {

struct GadgetShape {
  /// The vertices of each side that are matched `degree` times.
  Vertex core = 1;
  Vertex degree = 3;
  /// Each side has this many edges to either neighbouring copy, and so twice as many terminals.
  Vertex links = 1;
  /// Of the trees whose roots are the terminals. It is even; at 0 the leaves are the terminals.
  Vertex depth = 0;

  /// As a double, since it may be far past any limit.
  double vertex_count() const;
};

/// One random gadget, or an even number of its copies around a cycle.
Graph gadget_graph(const GadgetShape& shape, Vertex copies, Random random);

/// Thirty copies of a fixed gadget with seven vertices a side. Every vertex has degree 3.
Graph gadget_420();

}  // namespace locus
