#include "locus/models/graph/graph.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "locus/models/base/text.hpp"

namespace locus {

Graph::Graph(Vertex vertex_count, std::vector<Edge> edges, GraphLabels labels)
    : first_arc_(std::size_t{vertex_count} + 1, 0), labels_(std::move(labels)) {
  for (Edge& edge : edges) {
    if (edge.from > edge.to) std::swap(edge.from, edge.to);
    if (edge.from == edge.to) looped_vertices_.push_back(edge.from);
  }
  link(edges);
  duplicate_edges_ = edges.size() - self_loops() - edge_count();
  merge_edge_attributes(edges);

  by_name_.resize(labels_.names.size());
  std::iota(by_name_.begin(), by_name_.end(), 0);
  std::ranges::sort(by_name_, {}, [&](Vertex v) -> const std::string& { return labels_.names[v]; });
}

void Graph::link(const std::vector<Edge>& edges) {
  // Group the upper ends by lower end, so that only each vertex's own list needs sorting.
  std::vector<std::uint32_t> end(first_arc_.size(), 0);
  for (const Edge& edge : edges) end[edge.from + 1] += edge.from != edge.to ? 1 : 0;
  std::partial_sum(end.begin(), end.end(), end.begin());
  std::vector<Vertex> upper(end.back());
  for (const Edge& edge : edges) {
    if (edge.from != edge.to) upper[end[edge.from]++] = edge.to;
  }

  edges_through_.resize(vertex_count());
  std::uint32_t kept = 0;
  for (Vertex v = 0, begin = 0; v < vertex_count(); begin = end[v++]) {
    std::sort(upper.begin() + begin, upper.begin() + end[v]);
    const auto last = std::unique(upper.begin() + begin, upper.begin() + end[v]);
    for (auto other = upper.begin() + begin; other != last; ++other) {
      ++first_arc_[v + 1];
      ++first_arc_[*other + 1];
      upper[kept++] = *other;
    }
    edges_through_[v] = kept;
  }
  max_degree_ = std::ranges::max(first_arc_);
  std::partial_sum(first_arc_.begin(), first_arc_.end(), first_arc_.begin());

  head_.resize(arc_count());
  reverse_.resize(arc_count());
  std::vector<Arc>& next_arc = end = first_arc_;
  for (Vertex v = 0, edge = 0; v < vertex_count(); ++v) {
    for (; edge < edges_through_[v]; ++edge) {
      const Arc up = next_arc[v]++;
      const Arc down = next_arc[upper[edge]]++;
      head_[up] = upper[edge];
      head_[down] = v;
      reverse_[up] = down;
      reverse_[down] = up;
    }
  }
}

void Graph::merge_edge_attributes(const std::vector<Edge>& edges) {
  for (auto& [name, given] : labels_.edge_attributes) {
    std::vector<double> merged(edge_count(), NAN);
    for (std::size_t i = 0; i < std::min(given.size(), edges.size()); ++i) {
      if (const auto arc = find_arc(edges[i].from, edges[i].to)) {
        merged[edge_of(*arc)] = std::fmin(merged[edge_of(*arc)], given[i]);
      }
    }
    given = std::move(merged);
  }
}

std::optional<Arc> Graph::find_arc(Vertex from, Vertex to) const {
  const auto others = neighbours(from);
  const auto place = std::ranges::lower_bound(others, to);
  if (place == others.end() || *place != to) return std::nullopt;
  return first_arc(from) + static_cast<Port>(place - others.begin());
}

std::vector<Edge> Graph::edges() const {
  std::vector<Edge> all;
  all.reserve(edge_count());
  for (Vertex v = 0; v < vertex_count(); ++v) {
    for (const Vertex other : neighbours(v)) {
      if (v < other) all.push_back({v, other});
    }
  }
  return all;
}

std::uint32_t Graph::edge_of(Arc arc) const {
  const Arc up = std::min(arc, reverse(arc));
  const Vertex lower = tail(up);
  return edges_through_[lower] - (first_arc(lower + 1) - up);
}

std::string Graph::name(Vertex v) const {
  return labels_.names.empty() ? std::to_string(v + labels_.first_number) : labels_.names[v];
}

std::optional<Vertex> Graph::find_vertex(std::string_view name) const {
  if (labels_.names.empty()) {
    const auto number = to_count(name);
    if (!number || *number < labels_.first_number || std::to_string(*number) != name) return {};
    if (*number - labels_.first_number >= vertex_count()) return {};
    return static_cast<Vertex>(*number - labels_.first_number);
  }
  const auto name_of = [&](Vertex v) -> std::string_view { return labels_.names[v]; };
  const auto place = std::ranges::lower_bound(by_name_, name, {}, name_of);
  if (place == by_name_.end() || name_of(*place) != name) return std::nullopt;
  return *place;
}

}  // namespace locus
