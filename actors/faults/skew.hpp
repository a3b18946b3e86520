#pragma once

#include "locus/actors/faults/aim.hpp"
#include "locus/actors/faults/keys.hpp"

namespace locus::faults {

/// A vertex's clock shows `offset + rate * time`, and its timers follow that clock.
struct Skew {
  static constexpr const char* kind = "skew";

  Vertex vertex = 0;
  Duration offset{};
  double rate = 1;

  void keys(FaultKeys& table) {
    table.vertex("vertex", vertex);
    table.time("offset", offset);
    table.number("rate", rate, 1e-3, 1e3, 1);
    table.require(table.protocol() == nullptr || table.protocol()->style() != Style::rounds, "kind",
                  "a round-style protocol has no clock to skew");
  }

  /// A second skew of one vertex distorts the first one's clock.
  void apply(FaultSchedules& schedules) const {
    VertexFaults& faults = schedules.timed.edit(vertex);
    faults.clock_offset = offset.count() + to_time(rate * static_cast<double>(faults.clock_offset));
    faults.clock_rate *= rate;
  }

  static std::vector<Drawing<Skew>> drawings() { return {}; }
  static std::vector<Skew> simpler() { return {}; }

  static std::optional<Vertex> failing_vertex() { return std::nullopt; }
  static bool is_masked() { return false; }
  bool operator==(const Skew&) const = default;
};

}  // namespace locus::faults
