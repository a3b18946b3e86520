#pragma once

#include "locus/models/base/random.hpp"
#include "locus/models/graph/graph.hpp"

namespace locus {

/// The squares within `order` steps of a lattice point, row by row, joined where they share a side.
/// They have the attributes `x` and `y`. A perfect matching is a tiling by dominoes.
Graph aztec_diamond(Vertex order);

/// An even ring of layers, each joined to the next by the same disjoint random matchings. `width`
/// is at least twice their number. Each two layers are a gadget, as in gadgets.hpp.
Graph tube_graph(Vertex layers, Vertex width, Vertex matchings, Random random);

}  // namespace locus
