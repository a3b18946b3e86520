#pragma once

#include <cstdint>
#include <vector>

#include "locus/models/base/monitor.hpp"
#include "locus/models/graph/graph.hpp"

namespace locus {

constexpr std::uint32_t unreached = ~0U;

/// Goes on from the vertices in `order` to those whose distance is still `unreached`, up to the
/// `farthest`. Fills in their distances, and appends them to `order`, nearest first.
void walk_outwards(const Graph& graph, std::vector<Vertex>& order,
                   std::vector<std::uint32_t>& distance, std::uint32_t farthest = unreached);

struct Components {
  /// Each vertex's component. They are numbered in the order of their first vertices.
  std::vector<std::uint32_t> of_vertex;
  std::vector<Vertex> sizes;
};

Components find_components(const Graph& graph);

/// The true diameter lies between the two, and is known when they are equal.
struct DiameterBounds {
  std::uint32_t low = 0;
  std::uint32_t high = 0;
};

constexpr double diameter_budget = 1e8;

/// The longest shortest path in the component of `member`. After three breadth-first searches, it
/// starts no other once `budget` vertices and arcs have been visited.
DiameterBounds bound_diameter(const Graph& graph, Vertex member, double budget = diameter_budget,
                              Monitor& monitor = no_monitor());

}  // namespace locus
