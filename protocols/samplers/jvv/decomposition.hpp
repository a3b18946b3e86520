#pragma once

#include <cstdint>
#include <vector>

#include "locus/models/base/monitor.hpp"
#include "locus/models/graph/graph.hpp"

namespace locus {

/// A network decomposition: clusters of a small radius, in classes. The clusters of one class are
/// so far apart that they can move at once.
struct Decomposition {
  /// By vertex, the place of its cluster in the order, which goes class by class.
  std::vector<std::uint32_t> ranks;
  /// These two are by rank.
  std::vector<Vertex> leaders;
  std::vector<std::uint32_t> classes;
  /// A leader needs to know only the model, and the other leaders' moves, within this distance.
  std::uint32_t reach = 1;
};

/// For estimates from balls of this radius round each cluster, whose own radius is no larger.
Decomposition decompose(const Graph& graph, std::uint32_t radius, Monitor& monitor);

/// Finds balls in time that follows their size, and not the graph's.
class BallFinder {
 public:
  explicit BallFinder(const Graph& graph);

  /// Nearest first. It lasts until the next call.
  const std::vector<Vertex>& around(std::vector<Vertex> centre, std::uint32_t radius);
  /// From the last centre.
  std::uint32_t distance(Vertex v) const { return distance_[v]; }

 private:
  const Graph& graph_;
  std::vector<Vertex> ball_;
  std::vector<std::uint32_t> distance_;
};

}  // namespace locus
