#include "locus/models/exact/embedding.hpp"

// Boost's own lists are freed by recursion, which a large graph takes past the stack.
#define BOOST_GRAPH_PREFER_STD_LIB

#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/boyer_myrvold_planar_test.hpp>
#include <boost/graph/max_cardinality_matching.hpp>
#include <cstdint>

namespace locus {
namespace {

using BoostGraph =
    boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS, boost::no_property,
                          boost::property<boost::edge_index_t, int>>;

BoostGraph boost_graph(const Graph& graph) {
  BoostGraph copy(graph.vertex_count());
  int index = 0;
  for (const Edge& edge : graph.edges()) add_edge(edge.from, edge.to, index++, copy);
  return copy;
}

/// Marks both arcs of each edge of a spanning forest as `settled`, and one as `chosen`.
void choose_forest(const Graph& graph, std::vector<bool>& settled, std::vector<bool>& chosen) {
  std::vector<bool> is_reached(graph.vertex_count());
  for (Vertex root = 0; root < graph.vertex_count(); ++root) {
    is_reached[root] = true;
    for (std::vector<Vertex> open{root}; !open.empty();) {
      const Vertex v = open.back();
      open.pop_back();
      for (Arc arc = graph.first_arc(v); arc < graph.first_arc(v + 1); ++arc) {
        if (is_reached[graph.head(arc)]) continue;
        is_reached[graph.head(arc)] = true;
        settled[arc] = settled[graph.reverse(arc)] = chosen[arc] = true;
        open.push_back(graph.head(arc));
      }
    }
  }
}

}  // namespace

std::optional<Faces> planar_faces(const Graph& graph) {
  if (graph.edge_count() == 0) return Faces{};
  if (graph.edge_count() > 3 * std::uint64_t{graph.vertex_count()}) return std::nullopt;
  const BoostGraph copy = boost_graph(graph);
  std::vector<std::vector<BoostGraph::edge_descriptor>> around(graph.vertex_count());
  namespace keys = boost::boyer_myrvold_params;
  const bool is_planar =
      boost::boyer_myrvold_planarity_test(keys::graph = copy, keys::embedding = around.data());
  if (!is_planar) return std::nullopt;
  // A face enters a vertex by one edge, and leaves it by the next.
  std::vector<Arc> next(graph.arc_count());
  for (Vertex v = 0; v < graph.vertex_count(); ++v) {
    const auto arc_at = [&](std::size_t place) {
      const auto edge = around[v][place % around[v].size()];
      return *graph.find_arc(v, static_cast<Vertex>(source(edge, copy) + target(edge, copy) - v));
    };
    for (Port i = 0; i < graph.degree(v); ++i) next[graph.reverse(arc_at(i))] = arc_at(i + 1);
  }
  Faces faces;
  std::vector<bool> is_seen(graph.arc_count());
  for (Arc first = 0; first < graph.arc_count(); ++first) {
    if (!is_seen[first]) faces.emplace_back();
    for (Arc arc = first; !is_seen[arc]; arc = next[arc]) {
      is_seen[arc] = true;
      faces.back().push_back(arc);
    }
  }
  return faces;
}

std::vector<bool> kasteleyn_arcs(const Graph& graph, const Faces& faces) {
  std::vector<bool> settled(graph.arc_count());
  std::vector<bool> chosen(graph.arc_count());
  choose_forest(graph, settled, chosen);
  // The other edges join the faces in a forest, whose leaves have one edge left to put them right.
  std::vector<std::size_t> face_of(graph.arc_count());
  std::vector<std::uint32_t> unsettled(faces.size());
  std::vector<std::size_t> leaves;
  for (std::size_t face = 0; face < faces.size(); ++face) {
    for (const Arc arc : faces[face]) {
      face_of[arc] = face;
      unsettled[face] += settled[arc] ? 0 : 1;
    }
    if (unsettled[face] == 1) leaves.push_back(face);
  }
  while (!leaves.empty()) {
    const std::vector<Arc>& face = faces[leaves.back()];
    leaves.pop_back();
    const auto last = std::ranges::find_if(face, [&](Arc arc) { return !settled[arc]; });
    if (last == face.end()) continue;
    const Arc back = graph.reverse(*last);
    const bool is_odd =
        std::ranges::count_if(face, [&](Arc arc) { return bool{chosen[arc]}; }) % 2 == 1;
    settled[*last] = settled[back] = chosen[is_odd ? back : *last] = true;
    if (--unsettled[face_of[back]] == 1) leaves.push_back(face_of[back]);
  }
  return chosen;
}

bool has_perfect_matching(const Graph& graph) {
  if (graph.vertex_count() % 2 == 1) return false;
  const BoostGraph copy = boost_graph(graph);
  std::vector<BoostGraph::vertex_descriptor> partners(graph.vertex_count());
  boost::edmonds_maximum_cardinality_matching(copy, partners.data());
  return 2 * boost::matching_size(copy, partners.data()) == graph.vertex_count();
}

}  // namespace locus
