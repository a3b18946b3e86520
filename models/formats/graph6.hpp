#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "locus/models/base/monitor.hpp"
#include "locus/models/graph/graph.hpp"

namespace locus {

/// Calls `visit` with each graph in the text of a graph6 file, and with its line,
/// until that returns false. Throws an InputError that names a faulty line when it gets there.
void for_each_graph6(std::string_view text, const std::string& path,
                     const std::function<bool(Graph graph, std::string_view code)>& visit,
                     Monitor& monitor = no_monitor());

/// Whether the line is one graph in graph6, with the right length for its number of vertices.
bool is_graph6(std::string_view line);

}  // namespace locus
