#pragma once

#include <array>
#include <vector>

#include "locus/models/graph/graph.hpp"

namespace locus {

/// How each arc of a logical graph crosses the network. Both ends of a link know which routes use
/// it and in which order, so that messages need no addresses.
struct Routes {
  Routes(const Graph& network, const Graph& logical, const std::vector<Vertex>& hosts);

  /// The logical arcs that use each arc of the network, as their first hop and as their second.
  std::array<std::vector<std::vector<Arc>>, 2> over;
  /// By logical arc: whether it takes two hops.
  std::vector<bool> relayed;
  /// The logical vertices of host h are those from first_guest[h] up to first_guest[h + 1].
  std::vector<Vertex> first_guest;
};

}  // namespace locus
