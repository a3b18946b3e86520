#pragma once

#include "locus/actors/faults/basic_fault.hpp"

namespace locus::faults {

/// What one vertex sends another in one round never arrives.
struct Omit {
  static constexpr const char* kind = "omit";

  Vertex from = 0;
  Vertex to = 0;
  When when{.by_round = true};

  void keys(FaultKeys& table) {
    table.link(from, to);
    table.when(when, {.timed_in_events = false, .lasts = false});
  }

  std::vector<BasicFault> parts(const Graph& /*graph*/) const {
    return {Cut{from, to, {{when.period.start, when.period.start + 1}, true}, true}};
  }

  static Omit draw(const FaultAim& aim) { return {aim.vertex, aim.peer, aim.seen_for_good()}; }
  static std::vector<Drawing<Omit>> drawings() { return {{kind, draw}}; }
  static std::vector<Omit> simpler() { return {}; }

  Vertex failing_vertex() const { return from; }
  bool operator==(const Omit&) const = default;
};

}  // namespace locus::faults
