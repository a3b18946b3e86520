#pragma once

#include <optional>
#include <string>
#include <vector>

#include "locus/harness/options/link_options.hpp"
#include "locus/models/graph/graph.hpp"

namespace locus {

/// Each arc's value of a link option, or NaN where the graph has none. `request` is ATTRIBUTE,
/// ATTRIBUTE:UNIT or, for delays, geo. Throws an InputError that names any unreadable value.
std::vector<double> link_data(const Graph& graph, const LinkOption& option,
                              const std::string& request);

/// The same for each vertex.
std::vector<double> vertex_data(const Graph& graph, const LinkOption& option,
                                const std::string& request);
/// The attribute's name as the graph spells it.
std::optional<std::string> find_vertex_attribute(const Graph& graph, const std::string& name);

/// "the edge from 'a' to 'b'".
std::string describe_edge(const Graph& graph, Edge edge);

}  // namespace locus
