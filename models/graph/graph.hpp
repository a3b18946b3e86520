#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace locus {

using Vertex = std::uint32_t;
/// A neighbour's position in a vertex's own list, which is sorted by vertex number.
using Port = std::uint32_t;
/// One direction of an edge. A vertex's arcs are consecutive: first_arc(v) + port.
using Arc = std::uint32_t;

struct Edge {
  Vertex from = 0;
  Vertex to = 0;
  auto operator<=>(const Edge&) const = default;
};

/// Numeric attributes by name: one number per vertex or edge, NaN where it is missing.
using Attributes = std::map<std::string, std::vector<double>, std::less<>>;

/// What a file says about a graph beyond its edges.
struct GraphLabels {
  /// Empty when the vertices are numbered in order, starting at `first_number`.
  std::vector<std::string> names;
  Attributes vertex_attributes;
  /// In the order of the edges given to Graph's constructor.
  Attributes edge_attributes;
  Vertex first_number = 0;
};

/// An immutable simple undirected graph.
class Graph {
 public:
  Graph() = default;
  /// Drops direction and self-loops, and merges repeated edges, keeping the smallest attributes.
  Graph(Vertex vertex_count, std::vector<Edge> edges, GraphLabels labels = {});

  Vertex vertex_count() const { return static_cast<Vertex>(first_arc_.size() - 1); }
  std::uint32_t edge_count() const { return arc_count() / 2; }
  Arc arc_count() const { return first_arc_.back(); }
  Port max_degree() const { return max_degree_; }
  std::uint64_t self_loops() const { return looped_vertices_.size(); }
  /// Where the dropped self-loops were, once for each.
  const std::vector<Vertex>& looped_vertices() const { return looped_vertices_; }
  std::uint64_t duplicate_edges() const { return duplicate_edges_; }

  Port degree(Vertex v) const { return first_arc_[v + 1] - first_arc_[v]; }
  std::span<const Vertex> neighbours(Vertex v) const {
    return {head_.data() + first_arc_[v], degree(v)};
  }
  /// Also defined for v = vertex_count().
  Arc first_arc(Vertex v) const { return first_arc_[v]; }
  Vertex head(Arc arc) const { return head_[arc]; }
  Vertex tail(Arc arc) const { return head_[reverse_[arc]]; }
  Arc reverse(Arc arc) const { return reverse_[arc]; }
  std::optional<Arc> find_arc(Vertex from, Vertex to) const;

  /// Every edge once, with from < to, in increasing order. An edge's index is its place here.
  std::vector<Edge> edges() const;
  std::uint32_t edge_of(Arc arc) const;

  std::string name(Vertex v) const;
  std::optional<Vertex> find_vertex(std::string_view name) const;
  const Attributes& vertex_attributes() const { return labels_.vertex_attributes; }
  /// By edge index.
  const Attributes& edge_attributes() const { return labels_.edge_attributes; }

 private:
  void link(const std::vector<Edge>& edges);
  void merge_edge_attributes(const std::vector<Edge>& edges);

  std::vector<Arc> first_arc_{0};
  std::vector<Vertex> head_;
  std::vector<Arc> reverse_;
  /// For each vertex, how many edges have their lower end at or before it.
  std::vector<std::uint32_t> edges_through_;
  std::vector<Vertex> by_name_;
  GraphLabels labels_;
  Port max_degree_ = 0;
  std::vector<Vertex> looped_vertices_;
  std::uint64_t duplicate_edges_ = 0;
};

}  // namespace locus
