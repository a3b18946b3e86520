#pragma once

#include <optional>
#include <string_view>

#include "locus/models/graph/graph.hpp"
#include "locus/models/graph/limits.hpp"

namespace locus {

/// For a source such as `lift:k=2,of=GRAPH`, the GRAPH, which is the end of that text.
/// Throws an InputError if that is a lift again.
std::optional<std::string_view> base_of_lift(std::string_view source);
/// Its k, or 1 for any other source.
Vertex copies_in_lift(std::string_view source);

/// A covering graph. Copy i of vertex v has the number kv + i, so each copy has its neighbours in
/// the order of v's, and so has v's ports. A component with a cycle stays connected.
Graph lift_graph(const Graph& base, std::string_view source, GraphLimits limits);

}  // namespace locus
