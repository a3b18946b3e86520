#pragma once

#include <string>
#include <vector>

#include "locus/harness/inputs/change_settings.hpp"
#include "locus/models/readers/input_source.hpp"

namespace locus {

/// The changes in a table of changes, or in a list of contacts among the vertices of `graph`.
/// Throws an InputError that names the file and line.
std::vector<NamedChange> read_change_file(const std::string& path, const InputSource& input,
                                          const Graph& graph, bool by_round);

/// The vertices of a list of contacts, without edges.
Graph graph_of_contacts(const std::string& path, const InputSource& input);

}  // namespace locus
