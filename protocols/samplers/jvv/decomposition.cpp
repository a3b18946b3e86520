#include "locus/protocols/samplers/jvv/decomposition.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "locus/models/graph/properties.hpp"

namespace locus {

BallFinder::BallFinder(const Graph& graph)
    : graph_(graph), distance_(graph.vertex_count(), unreached) {}

const std::vector<Vertex>& BallFinder::around(std::vector<Vertex> centre, std::uint32_t radius) {
  for (const Vertex v : ball_) distance_[v] = unreached;
  ball_ = std::move(centre);
  for (const Vertex v : ball_) distance_[v] = 0;
  walk_outwards(graph_, ball_, distance_, radius);
  return ball_;
}

Decomposition decompose(const Graph& graph, std::uint32_t radius, Monitor& monitor) {
  // A vertex that no ball has taken yet leads what is left of its own.
  BallFinder balls(graph);
  std::vector<std::vector<Vertex>> clusters;
  std::vector<std::uint32_t> cluster_of(graph.vertex_count(), unreached);
  for (Vertex leader = 0; leader < graph.vertex_count(); ++leader) {
    if (cluster_of[leader] != unreached) continue;
    std::vector<Vertex> members = balls.around({leader}, radius);
    std::erase_if(members, [&](Vertex v) { return cluster_of[v] != unreached; });
    for (const Vertex v : members) cluster_of[v] = static_cast<std::uint32_t>(clusters.size());
    clusters.push_back(std::move(members));
  }

  // A move changes a cluster and its neighbours. That enters the estimate of every cluster whose
  // ball they touch, and those estimates read the values in and beside their balls.
  Decomposition result;
  for (const std::vector<Vertex>& members : clusters) {
    monitor.check();
    std::set<std::uint32_t> affected;
    for (const Vertex v : balls.around(members, radius + 2)) affected.insert(cluster_of[v]);
    std::vector<Vertex> read;
    for (const std::uint32_t i : affected)
      read.insert(read.end(), clusters[i].begin(), clusters[i].end());
    // One step further are the vertices whose clusters may have mended those values.
    read = balls.around(read, radius + 2);
    balls.around({members[0]}, 6 * radius + 4);
    for (const Vertex v : read) {
      result.reach =
          std::max({result.reach, balls.distance(v), balls.distance(clusters[cluster_of[v]][0])});
    }
  }

  std::vector<std::uint32_t> class_of(graph.vertex_count(), unreached);
  for (const std::vector<Vertex>& members : clusters) {
    std::set<std::uint32_t> taken;
    for (const Vertex v : balls.around({members[0]}, result.reach)) taken.insert(class_of[v]);
    for (class_of[members[0]] = 0; taken.contains(class_of[members[0]]);) ++class_of[members[0]];
  }
  std::ranges::stable_sort(clusters, {}, [&](const auto& members) { return class_of[members[0]]; });
  result.ranks.resize(graph.vertex_count());
  for (const std::vector<Vertex>& members : clusters) {
    for (const Vertex v : members)
      result.ranks[v] = static_cast<std::uint32_t>(result.leaders.size());
    result.leaders.push_back(members[0]);
    result.classes.push_back(class_of[members[0]]);
  }
  return result;
}

}  // namespace locus
