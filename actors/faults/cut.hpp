#pragma once

#include "locus/actors/faults/aim.hpp"
#include "locus/actors/faults/keys.hpp"

namespace locus::faults {

/// A link loses the packets that are on it at any moment of the period, or are sent in its rounds.
struct Cut {
  static constexpr const char* kind = "cut";

  Vertex from = 0;
  Vertex to = 0;
  When when;
  bool one_way = false;
  /// Only as a part of another fault: by time too, it loses the messages that are sent, for good.
  bool is_final = false;

  void keys(FaultKeys& table) {
    table.link(from, to);
    table.flag("one-way", one_way);
    table.when(when, {.timed_in_rounds = true, .prefers_rounds = false});
  }

  void apply(FaultSchedules& schedules) const {
    const auto cut = [&](Vertex sender, Vertex receiver) {
      if (!is_final || when.by_round) return schedules.of(when).cut(sender, receiver, when.period);
      schedules.timed.edit(sender).omissions[receiver].add(when.period);
    };
    cut(from, to);
    if (!one_way) cut(to, from);
  }

  /// Loses only the packets that are on one arc at one moment.
  static Cut brief(Vertex sender, Vertex receiver, Time at) {
    return {sender, receiver, {{at, at + 1}}, true};
  }

  static std::vector<Drawing<Cut>> drawings() {
    return {
        {"loss", [](const FaultAim& aim) { return brief(aim.vertex, aim.peer, aim.time.start); }},
        {"cut", [](const FaultAim& aim) {
           return Cut{aim.vertex, aim.peer, aim.by_time(), aim.random.chance(0.5)};
         }}};
  }

  std::vector<Cut> simpler() const {
    std::vector<Cut> all = with_simpler_periods(*this);
    if (!one_way) all.insert(all.begin(), {{from, to, when, true}, {to, from, when, true}});
    return all;
  }

  static std::optional<Vertex> failing_vertex() { return std::nullopt; }
  bool is_masked() const { return !when.by_round && !is_final; }
  bool operator==(const Cut&) const = default;
};

}  // namespace locus::faults
