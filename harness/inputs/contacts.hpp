#pragma once

#include <vector>

#include "locus/actors/faults/changes.hpp"
#include "locus/harness/inputs/change_file.hpp"
#include "locus/models/graph/graph.hpp"

namespace locus {

/// The vertices of a list of contacts, without edges.
Graph graph_of_contacts(const ChangeFile& file);

/// The changes by which an edge of the list is there only during its contacts, edge by edge.
/// Throws an InputError that names the file and line.
std::vector<Change> changes_of_contacts(const ChangeFile& file, const Graph& graph, bool by_round);

}  // namespace locus
