#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "locus/models/formats/graph_text.hpp"
#include "locus/models/graph/graph.hpp"

namespace locus {

/// Collects what a reader finds, within the limits. Failures name the reader's current line.
class GraphBuilder {
 public:
  explicit GraphBuilder(const GraphText& input) : input_(input) {}

  /// For formats whose vertices are 1…count. Takes no memory until finish().
  void number_vertices(std::uint64_t count);
  /// The vertex among those that a word names.
  Vertex numbered(std::string_view word) const;

  // For formats whose vertices have names. Two ways of encoding an accent give the same name.
  std::optional<Vertex> find(std::string_view name) const;
  Vertex find_or_add(std::string_view name);
  /// Fails if the name is taken.
  Vertex declare(std::string_view name);
  /// Fails if the name was not declared.
  Vertex declared(std::string_view name) const;

  void add_edge(Vertex from, Vertex to);
  void set_vertex_attribute(Vertex v, std::string_view name, double value);
  /// Of the last edge added.
  void set_edge_attribute(std::string_view name, double value);
  // The same from text, which may be a number, a quantity, a missing value or none of these.
  void set_vertex_value(Vertex v, std::string_view name, std::string_view text);
  void set_edge_value(std::string_view name, std::string_view text);

  /// Another name for the vertex. If all have one and those are distinct numbers, they replace the
  /// ids.
  void set_label(Vertex v, std::string_view label);
  /// Words that describe the vertex, in a format where they need not name it. They become its label
  /// if the file gives no other, and no caption is another vertex's id.
  void set_caption(Vertex v, std::string_view caption);
  /// The file says so: an edge that is given in both directions is two parallel ones.
  void set_undirected() { labels_.directed = false; }
  /// For a reader that does not know which line a value is on.
  void forget_lines() { knows_lines_ = false; }

  Vertex vertex_count() const { return vertex_count_; }
  const std::vector<Edge>& edges() const { return edges_; }
  Graph finish();

 private:
  static constexpr Vertex none = ~Vertex{0};

  struct Slot {
    std::uint32_t hash = 0;
    Vertex vertex = none;
  };

  std::optional<std::size_t> small_number(std::string_view name) const;
  std::size_t slot_of(std::string_view name, std::uint32_t hash) const;
  void index_by_hash(std::string_view name, Vertex v);
  void set(Attributes& attributes, std::size_t owner, std::string_view name, double value);
  void keep_text(TextValues& texts, Edge owner, std::string_view name, std::string_view text);
  void adopt_numeric_labels();
  void adopt_captions();

  const GraphText& input_;
  Vertex vertex_count_ = 0;
  std::vector<Edge> edges_;
  GraphLabels labels_;
  /// Most large files name vertices by small numbers, which need no hashing.
  std::vector<Vertex> by_number_;
  std::vector<Slot> by_hash_ = std::vector<Slot>(16);
  std::size_t hashed_ = 0;
  /// Names are kept composed until finish(). These were first written otherwise.
  std::vector<std::pair<std::string, Vertex>> spellings_;
  std::vector<std::pair<std::string, Vertex>> captions_;
  std::size_t text_count_ = 0;
  bool knows_lines_ = true;
};

}  // namespace locus
