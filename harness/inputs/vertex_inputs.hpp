#pragma once

#include <string>
#include <vector>

#include "locus/models/graph/graph.hpp"
#include "locus/models/readers/input_source.hpp"

namespace locus {

/// An input for each vertex, from a table in one of three shapes: a row of name and input for each
/// vertex that has one; a column of inputs in the graph's order; or names above inputs, as `--out`
/// writes them. Throws an InputError that names the file and line.
std::vector<std::string> read_inputs(const std::string& path, const InputSource& source,
                                     const Graph& graph);

}  // namespace locus
