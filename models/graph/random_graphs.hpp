#pragma once

#include "locus/models/base/monitor.hpp"
#include "locus/models/base/random.hpp"
#include "locus/models/graph/graph.hpp"

namespace locus {

// Each takes time in proportion to the vertices and edges that it makes.

/// Every pair of vertices is an edge with probability p.
Graph gnp_graph(Vertex n, double p, Random random, Monitor& monitor);

/// Points in the unit square, kept as the attributes x and y, joined when at most `radius` apart.
Graph geometric_graph(Vertex n, double radius, Random random, Monitor& monitor);

/// Barabási–Albert: a star with m leaves, then each new vertex joins m others. Needs 1 ≤ m < n.
Graph scale_free_graph(Vertex n, Vertex m, Random random, Monitor& monitor);

/// Close to uniform among the graphs whose every degree is d. Needs d < n, and n·d even.
Graph regular_graph(Vertex n, Vertex d, Random random, Monitor& monitor);

}  // namespace locus
