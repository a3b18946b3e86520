#include "locus/models/graph/properties.hpp"

#include <algorithm>

namespace locus {
namespace {

/// A vertex with bounds on its eccentricity, which is its distance to the farthest other.
struct Candidate {
  Vertex vertex = 0;
  std::uint32_t low = 0;
  std::uint32_t high = unreached;
};

}  // namespace

void walk_outwards(const Graph& graph, std::vector<Vertex>& order,
                   std::vector<std::uint32_t>& distance, std::uint32_t farthest) {
  for (const Vertex start : order) distance[start] = 0;
  for (std::size_t next = 0; next < order.size() && distance[order[next]] < farthest; ++next) {
    const Vertex v = order[next];
    for (const Vertex other : graph.neighbours(v)) {
      if (distance[other] != unreached) continue;
      distance[other] = distance[v] + 1;
      order.push_back(other);
    }
  }
}

Components find_components(const Graph& graph) {
  Components found{std::vector<std::uint32_t>(graph.vertex_count(), unreached), {}};
  std::vector<Vertex> members;
  for (Vertex v = 0; v < graph.vertex_count(); ++v) {
    if (found.of_vertex[v] != unreached) continue;
    walk_outwards(graph, members = {v}, found.of_vertex);
    for (const Vertex member : members) found.of_vertex[member] = found.sizes.size();
    found.sizes.push_back(members.size());
  }
  return found;
}

// Takes and Kosters: one search bounds every eccentricity by the triangle inequality, and few
// vertices are left that could still be an end of the longest path.
DiameterBounds bound_diameter(const Graph& graph, Vertex member, double budget, Monitor& monitor) {
  std::vector<std::uint32_t> distance(graph.vertex_count(), unreached);
  std::vector<Vertex> order;
  std::vector<Candidate> candidates;
  double search_cost = 0;
  DiameterBounds bounds{0, unreached};
  for (int searches = 1;; ++searches) {
    monitor.check();
    walk_outwards(graph, order = {member}, distance);
    if (searches == 1) {
      for (const Vertex v : order) {
        candidates.push_back({v});
        search_cost += 1 + graph.degree(v);
      }
    }
    const std::uint32_t eccentricity = distance[order.back()];
    bounds.low = std::max(bounds.low, eccentricity);
    std::uint32_t highest = 0;
    for (auto& [v, low, high] : candidates) {
      low = std::max({low, distance[v], eccentricity - distance[v]});
      high = std::min(high, eccentricity + distance[v]);
      if (graph.degree(v) + 1 == order.size()) high = std::min(high, 1U);
      highest = std::max(highest, high);
    }
    bounds.high = std::min(bounds.high, highest);
    // In a tree, the vertex farthest from any other is an end of the longest path.
    const bool tree = search_cost == 3.0 * order.size() - 2;
    if (tree && searches == 2) bounds.high = bounds.low;
    if (bounds.low == bounds.high || (searches >= 3 && searches * search_cost > budget)) break;

    // Outlying vertices raise the lower bound, and central ones lower the upper.
    const auto centrality = [](const Candidate& c) { return c.low == c.high ? unreached : c.low; };
    member = searches % 2 == 1 ? std::ranges::max(candidates, {}, &Candidate::high).vertex
                               : std::ranges::min(candidates, {}, centrality).vertex;
    if (searches == 1) member = order.back();
    for (const Vertex v : order) distance[v] = unreached;
  }
  return bounds;
}

}  // namespace locus
