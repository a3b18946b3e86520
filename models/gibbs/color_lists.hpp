#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "locus/models/gibbs/table.hpp"
#include "locus/models/graph/graph.hpp"

namespace locus {

/// Each vertex's colours, sorted, from a table with a row for each vertex (its name, then its
/// colours) or for each pair of vertex and colour. `text` has been through clean_text.
std::vector<std::vector<Value>> parse_color_lists(std::string_view text, const std::string& source,
                                                  const Graph& graph);

}  // namespace locus
