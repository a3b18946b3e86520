#pragma once

#include <optional>
#include <vector>

#include "locus/models/graph/graph.hpp"

namespace locus {

/// The arcs round each face of a drawing without crossings. Every component has an outer face of
/// its own, and every arc is in one face.
using Faces = std::vector<std::vector<Arc>>;

/// Nothing if the graph is not planar.
std::optional<Faces> planar_faces(const Graph& graph);

/// Chooses one arc of each edge, so that all faces but one in each component have an odd number.
/// Kasteleyn showed that every perfect matching then has the same sign in the Pfaffian.
std::vector<bool> kasteleyn_arcs(const Graph& graph, const Faces& faces);

bool has_perfect_matching(const Graph& graph);

}  // namespace locus
