#pragma once

#include "locus/actors/faults/basic_fault.hpp"

namespace locus::faults {

/// What one vertex sends another in one round, or in a period of time, never arrives.
struct Omit {
  static constexpr const char* kind = "omit";

  Vertex from = 0;
  Vertex to = 0;
  When when{.by_round = true};

  void keys(FaultKeys& table) {
    table.link(from, to);
    const Protocol* protocol = table.protocol();
    table.when(
        when, {.lasts = protocol != nullptr ? protocol->style() != Style::rounds : !when.by_round});
  }

  std::vector<BasicFault> parts(const Graph& /*graph*/) const {
    const Moment end = when.by_round ? when.period.start + 1 : when.period.end;
    return {Cut{from, to, {{when.period.start, end}, when.by_round}, true, true}};
  }

  static Omit draw(const FaultAim& aim) {
    if (aim.in_rounds) return {aim.vertex, aim.peer, aim.seen_for_good()};
    // A search aims just after a step to strike what that has sent.
    return {aim.vertex, aim.peer, {{std::max<Time>(aim.time.start - 1, 0), aim.time.end}}};
  }
  static std::vector<Drawing<Omit>> drawings() { return {{kind, draw}}; }
  std::vector<Omit> simpler() const { return with_simpler_periods(*this); }

  Vertex failing_vertex() const { return from; }
  bool operator==(const Omit&) const = default;
};

}  // namespace locus::faults
