#pragma once

#include <algorithm>
#include <vector>

#include "locus/actors/faults/aim.hpp"
#include "locus/actors/faults/keys.hpp"

namespace locus::faults {

/// A cut between the vertices of one side and all others.
struct Partition {
  static constexpr const char* kind = "partition";

  std::vector<Vertex> side;
  When when;

  void keys(FaultKeys& table) {
    table.vertices("side", side);
    table.when(when, {.timed_in_rounds = true, .prefers_rounds = false});
  }

  void apply(FaultSchedules& schedules) const { schedules.of(when).part(side, when.period); }

  /// A ball around the vertex, of up to half the graph, and small enough to write down.
  static Partition draw(const FaultAim& aim) {
    const std::size_t size =
        1 + aim.random.below(std::clamp(aim.graph.vertex_count() / 2, 1U, 64U));
    std::vector<Vertex> ball{aim.vertex};
    for (std::size_t next = 0; next < ball.size(); ++next) {
      for (const Vertex u : aim.graph.neighbours(ball[next])) {
        if (ball.size() < size && std::ranges::count(ball, u) == 0) ball.push_back(u);
      }
    }
    std::ranges::sort(ball);
    return {ball, aim.by_time()};
  }
  static std::vector<Drawing<Partition>> drawings() { return {{kind, draw}}; }

  std::vector<Partition> simpler() const {
    std::vector<Partition> all = with_simpler_periods(*this);
    if (side.size() == 1) return all;
    for (const Vertex spare : side) std::erase(all.emplace_back(*this).side, spare);
    return all;
  }

  static std::optional<Vertex> failing_vertex() { return std::nullopt; }
  bool is_masked() const { return !when.by_round; }
  bool operator==(const Partition&) const = default;
};

}  // namespace locus::faults
