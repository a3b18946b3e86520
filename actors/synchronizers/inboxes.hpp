#pragma once

#include <span>

#include "locus/models/base/large_vector.hpp"
#include "locus/models/graph/graph.hpp"
#include "locus/protocols/interface/message.hpp"

namespace locus {

/// Two inboxes for each of a range of vertices, since a neighbour may be one round ahead.
class Inboxes {
 public:
  Inboxes(const Graph& graph, Arc first_arc, Arc arc_count)
      : graph_(graph), first_arc_(first_arc), messages_(std::size_t{2} * arc_count) {}

  /// By port, what was sent to `v` in `round`.
  std::span<Message> of(Vertex v, std::uint32_t round) {
    const std::size_t degree = graph_.degree(v);
    return {
        messages_.data() + std::size_t{2} * (graph_.first_arc(v) - first_arc_) + round % 2 * degree,
        degree};
  }

  Message& at(Vertex v, Arc arc, std::uint32_t round) {
    return of(v, round)[arc - graph_.first_arc(v)];
  }

 private:
  const Graph& graph_;
  Arc first_arc_;
  LargeVector<Message> messages_;
};

}  // namespace locus
