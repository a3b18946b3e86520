#pragma once

#include <array>

#include "locus/actors/faults/aim.hpp"
#include "locus/actors/faults/keys.hpp"

namespace locus::faults {

/// A vertex's packets and timers take so many times longer.
struct Slow {
  static constexpr const char* kind = "slow";

  Vertex vertex = 0;
  double factor = 1;
  When when;

  void keys(FaultKeys& table) {
    table.vertex("vertex", vertex);
    table.number("factor", factor, 1, 1e4);
    table.when(when, {.timed_in_rounds = true, .by_round = false});
  }

  void apply(FaultSchedules& schedules) const {
    schedules.timed.edit(vertex).slowdowns.push_back({when.period, factor});
  }

  static Slow draw(const FaultAim& aim) {
    constexpr std::array factors{2.0, 5.0, 20.0};
    return {aim.vertex, factors.at(aim.random.below(factors.size())), aim.by_time()};
  }
  static std::vector<Drawing<Slow>> drawings() { return {{kind, draw}}; }

  std::vector<Slow> simpler() const {
    std::vector<Slow> all = with_simpler_periods(*this);
    if (factor > 2) all.push_back({vertex, 2, when});
    return all;
  }

  static std::optional<Vertex> failing_vertex() { return std::nullopt; }
  static bool is_masked() { return true; }
  bool operator==(const Slow&) const = default;
};

}  // namespace locus::faults
