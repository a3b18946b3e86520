#include "locus/models/graph/numberings.hpp"

#include <algorithm>

#include "locus/models/base/random.hpp"

namespace locus {

Numbering plain_numbering(const Graph& graph) {
  Numbering ports(graph.arc_count());
  for (Arc arc = 0; arc < ports.size(); ++arc) ports[arc] = arc - graph.first_arc(graph.tail(arc));
  return ports;
}

Numbering random_numbering(const Graph& graph, std::uint64_t seed, Vertex copies) {
  Numbering ports = plain_numbering(graph);
  const std::uint64_t key = derive_seed(seed, "ports");
  for (Vertex v = 0; v < graph.vertex_count(); ++v)
    Random(key, 0, v / copies).shuffle(ports_at(graph, v, ports));
  return ports;
}

bool next_numbering(const Graph& graph, Numbering& ports) {
  for (Vertex v = 0; v < graph.vertex_count(); ++v) {
    if (std::ranges::next_permutation(ports_at(graph, v, ports)).found) return true;
  }
  return false;
}

}  // namespace locus
