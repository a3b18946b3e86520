#pragma once

#include "locus/actors/faults/aim.hpp"
#include "locus/actors/faults/keys.hpp"

namespace locus::faults {

/// A vertex tells each neighbour lies of its own, or runs the run's adversary if there is one.
struct Byzantine {
  static constexpr const char* kind = "byzantine";

  Vertex vertex = 0;
  When when;
  Lies lies = Lies::anything;
  /// Event style: it may send a message several times.
  bool repeats = false;
  /// Set only by the kind Twins.
  std::optional<Twin> twin;

  void keys(FaultKeys& table) {
    table.vertex("vertex", vertex);
    auto chosen = static_cast<std::size_t>(lies);
    // Only files of version 1 ask for "numbers".
    table.choice("lies", chosen, {"numbers", "anything", "scripted"},
                 static_cast<std::size_t>(Lies::anything));
    lies = static_cast<Lies>(chosen);
    table.when(
        when, {.timed_in_rounds = lies != Lies::scripted, .prefers_rounds = lies != Lies::numbers});
    table.flag("repeats", repeats);
    table.require(
        !repeats || table.protocol() == nullptr || table.protocol()->style() != Style::rounds,
        "repeats", "is for the event style");
  }

  void apply(FaultSchedules& schedules) const {
    VertexFaults& faults = schedules.of(when).edit(vertex);
    faults.byzantine.add(when.period);
    faults.lies = lies;
    faults.repeats |= repeats;
    if (twin) faults.twin = twin;
  }

  /// An adversary keeps its vertex for good.
  static Byzantine draw(const FaultAim& aim) {
    Byzantine fault{aim.vertex, aim.has_adversary ? aim.seen_for_good() : aim.seen()};
    if (aim.random.chance(0.5)) fault.when.period = {};
    fault.repeats = !aim.in_rounds && !aim.has_adversary && aim.random.chance(0.5);
    return fault;
  }
  static std::vector<Drawing<Byzantine>> drawings() { return {{kind, draw}}; }

  std::vector<Byzantine> simpler() const {
    std::vector<Byzantine> all = with_simpler_periods(*this);
    if (repeats) all.push_back({vertex, when, lies});
    return all;
  }

  Vertex failing_vertex() const { return vertex; }
  static bool is_masked() { return false; }
  bool operator==(const Byzantine&) const = default;
};

}  // namespace locus::faults
