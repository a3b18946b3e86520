#include <algorithm>
#include <numeric>

#include "locus/models/base/text.hpp"
#include "locus/models/graph/properties.hpp"
#include "locus/protocols/checkers/answers.hpp"
#include "locus/protocols/classic/catalog.hpp"

namespace locus::checks {
namespace {

/// Union–find.
class Pieces {
 public:
  explicit Pieces(Vertex count) : parent_(count) { std::iota(parent_.begin(), parent_.end(), 0); }

  Vertex find(Vertex v) {
    while (parent_[v] != v) v = parent_[v] = parent_[parent_[v]];
    return v;
  }
  /// Returns whether the ends were apart.
  bool unite(const Edge& edge) {
    const Vertex from = find(edge.from);
    const Vertex to = find(edge.to);
    parent_[std::max(from, to)] = std::min(from, to);
    return from != to;
  }

 private:
  std::vector<Vertex> parent_;
};

/// Fills in the distances from `source` up to the `farthest`, and returns those vertices.
std::vector<Vertex> explore(const Graph& graph, Vertex source, std::vector<std::uint32_t>& distance,
                            std::uint32_t farthest = unreached) {
  std::vector<Vertex> order{source};
  distance[source] = 0;
  walk_outwards(graph, order, distance, farthest);
  return order;
}

/// By edge index, whether both ends list it. Rejects an edge that only one end lists.
std::vector<bool> listed_edges(const Answers& answers) {
  const Graph& graph = answers.graph();
  std::vector<bool> arcs(graph.arc_count());
  for (const Vertex v : answers.correct()) {
    for (const std::uint64_t port : answers.numbers(v)) {
      if (const auto arc = graph.find_arc(v, answers.neighbour(v, port))) arcs[*arc] = true;
    }
  }
  std::vector<bool> edges(graph.edge_count());
  for (Arc arc = 0; arc < graph.arc_count(); ++arc) {
    if (!arcs[arc]) continue;
    if (!arcs[graph.reverse(arc)]) {
      throw CheckFailure("vertex {} lists its edge to {}, which does not list it",
                         answers.name(graph.tail(arc)), answers.name(graph.head(arc)));
    }
    edges[graph.edge_of(arc)] = true;
  }
  return edges;
}

/// Without one, any vertex could pass for cut off from it.
void require_root(const Answers& answers) {
  if (has_no_root(answers.problem()))
    throw CheckFailure("this checker needs a root, and there is none");
}

}  // namespace

void flood(const Answers& answers) {
  require_root(answers);
  std::vector<std::uint32_t> distance(answers.size(), unreached);
  for (const Vertex root : answers.correct()) {
    if (!answers.local(root).is_root()) continue;
    const Output& value = answers.at(root);
    if (value == Output()) answers.reject(root, "");
    if (const auto input = to_count(answers.local(root).input())) {
      answers.expect(root, static_cast<std::int64_t>(*input), "its input");
    }
    for (const Vertex v : explore(answers.graph(), root, distance)) {
      if (answers.at(v) == value) continue;
      answers.reject(
          v, fmt::format("which differs from the output of its root, {}", answers.name(root)));
    }
  }
  // Those that have lost their root may have heard it or not, but must agree.
  for (const Vertex v : answers.correct()) {
    if (distance[v] != unreached) continue;
    for (const Vertex u : answers.graph().neighbours(v)) {
      if (answers.at(u) == answers.at(v)) continue;
      answers.reject(v, fmt::format("which differs from the output of {}", answers.name(u)));
    }
  }
}

void component_size(const Answers& answers) {
  const Components pieces = find_components(answers.graph());
  std::vector<Vertex> size(answers.size());
  for (const Vertex v : answers.correct()) ++size[pieces.of_vertex[v]];
  for (const Vertex v : answers.correct()) {
    answers.expect(v, size[pieces.of_vertex[v]], "the size of its component");
  }
}

void distances(const Answers& answers) {
  require_root(answers);
  std::vector<std::uint32_t> distance(answers.size(), unreached);
  for (const Vertex v : answers.correct()) {
    if (answers.local(v).is_root()) explore(answers.graph(), v, distance);
  }
  for (const Vertex v : answers.correct()) {
    if (distance[v] != unreached) {
      answers.expect(v, distance[v], "its distance from the root");
    } else if (answers.at(v) != Output() && answers.at(v) != Output(-1)) {
      answers.reject(v, "but it is cut off from the root");
    }
  }
}

void leader(const Answers& answers) {
  const Components pieces = find_components(answers.graph());
  std::vector<Vertex> leaders(answers.size());
  for (const Vertex v : answers.correct())
    leaders[pieces.of_vertex[v]] += answers.member(v) ? 1 : 0;
  for (const Vertex v : answers.correct()) {
    const Vertex piece = pieces.of_vertex[v];
    if (leaders[piece] == 0) {
      throw CheckFailure("the component of vertex {} has 0 leaders", answers.name(v));
    }
    if (leaders[piece] == 1 || !answers.member(v)) continue;
    // A story follows the vertices that are named, so these must be the ones at fault.
    for (const Vertex rival : answers.correct()) {
      if (rival == v || pieces.of_vertex[rival] != piece || !answers.member(rival)) continue;
      throw CheckFailure("one component has {} leaders, {}vertices {} and {}",
                         with_commas(leaders[piece]), leaders[piece] > 2 ? "such as " : "",
                         answers.name(v), answers.name(rival));
    }
  }
}

void balls(const Answers& answers, std::uint64_t radius) {
  using Ends = std::pair<std::uint64_t, std::uint64_t>;
  std::vector<std::uint64_t> ids(answers.size());
  for (const Vertex v : answers.correct()) ids[v] = answers.local(v).id();
  std::vector<std::uint32_t> distance(answers.size(), unreached);
  for (const Vertex centre : answers.correct()) {
    std::vector<Ends> wanted;
    const std::vector<Vertex> inner = radius == 0
                                          ? std::vector<Vertex>()
                                          : explore(answers.graph(), centre, distance,
                                                    std::min<std::uint64_t>(radius - 1, unreached));
    for (const Vertex v : inner) {
      for (const Vertex u : answers.graph().neighbours(v)) {
        if (v < u || distance[u] == unreached) wanted.emplace_back(std::minmax(ids[v], ids[u]));
      }
    }
    for (const Vertex v : inner) distance[v] = unreached;

    const std::vector<std::uint64_t> ends = answers.numbers(centre);
    std::vector<Ends> given;
    for (std::size_t i = 1; i < ends.size(); i += 2) {
      given.emplace_back(std::minmax(ends[i - 1], ends[i]));
    }
    std::ranges::sort(wanted);
    std::ranges::sort(given);
    if (given == wanted && ends.size() % 2 == 0) continue;
    answers.reject(centre, fmt::format("which is not the {} that it can see in {}",
                                       counted(wanted.size(), "edge"), counted(radius, "round")));
  }
}

void spanning_forest(const Answers& answers) {
  const std::vector<bool> listed = listed_edges(answers);
  const std::vector<Edge> edges = answers.graph().edges();
  Pieces pieces(answers.size());
  for (const bool in_forest : {true, false}) {
    for (std::size_t i = 0; i < edges.size(); ++i) {
      if (listed[i] != in_forest || pieces.unite(edges[i]) == in_forest) continue;
      throw CheckFailure("the edge between {} and {} {}", answers.name(edges[i].from),
                         answers.name(edges[i].to),
                         in_forest ? "closes a cycle" : "joins two trees that should be one");
    }
  }
}

void minimum_spanning_forest(const Answers& answers) {
  spanning_forest(answers);
  if (answers.problem().weights.empty()) return;
  const std::vector<bool> listed = listed_edges(answers);
  const std::vector<Edge> edges = answers.graph().edges();
  const Graph& whole = *answers.problem().graph;
  std::vector<double> weights;
  weights.reserve(edges.size());
  for (const Edge& edge : edges) {
    const Arc arc = whole.find_arc(edge.from, edge.to).value();
    weights.push_back(answers.problem().weights[whole.edge_of(arc)]);
  }
  // Kruskal's algorithm takes just the listed edges, if they are minimal and win all ties.
  std::vector<std::uint32_t> order(weights.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::uint32_t i) { return std::pair(weights[i], !listed[i]); });
  Pieces pieces(answers.size());
  for (const std::uint32_t i : order) {
    if (!pieces.unite(edges[i]) || listed[i]) continue;
    throw CheckFailure("the edge between {} and {}, of weight {}, could replace a heavier one",
                       answers.name(edges[i].from), answers.name(edges[i].to), weights[i]);
  }
}

}  // namespace locus::checks
