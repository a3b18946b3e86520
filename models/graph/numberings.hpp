#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "locus/models/graph/graph.hpp"

namespace locus {

/// By arc, the number of its port at the vertex that it leaves.
using Numbering = std::vector<Port>;

inline std::span<Port> ports_at(const Graph& graph, Vertex v, Numbering& ports) {
  return std::span(ports).subspan(graph.first_arc(v), graph.degree(v));
}

/// The one that follows the order of the vertices.
Numbering plain_numbering(const Graph& graph);
/// Each is as likely as any other. In a lift, the `copies` of a vertex are numbered alike.
Numbering random_numbering(const Graph& graph, std::uint64_t seed, Vertex copies = 1);
/// Steps through them all. False once it is back at the plain one.
bool next_numbering(const Graph& graph, Numbering& ports);

}  // namespace locus
