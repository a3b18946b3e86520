#pragma once

#include <vector>

#include "locus/actors/faults/aim.hpp"
#include "locus/actors/faults/keys.hpp"

namespace locus::faults {

/// A vertex stops for good, and nobody waits for it. In rounds it takes that step, and only those
/// whom it `reaches` get what it sends. In the event style, those whom it `misses` never get what
/// is still on its way from it.
struct Stop {
  static constexpr const char* kind = "stop";

  Vertex vertex = 0;
  When when;
  std::vector<Vertex> reaches;
  std::vector<Vertex> misses = {};

  void keys(FaultKeys& table) {
    table.vertex("vertex", vertex);
    table.when(when, {.lasts = false});
    table.receivers("reaches", vertex, reaches);
    table.require(when.by_round || reaches.empty(), "reaches", "is for a stop by round");
    table.receivers("misses", vertex, misses);
    table.require(!when.by_round || misses.empty(), "misses", "is for a stop by time");
  }

  void apply(FaultSchedules& schedules) const {
    FaultSchedule& schedule = schedules.of(when);
    const Moment moment = when.period.start;
    schedule.take_down(vertex, {when.by_round ? moment + 1 : moment, never});
    for (const Vertex u : misses) schedule.cut(vertex, u, {moment, never});
    if (VertexFaults& faults = schedule.edit(vertex); moment < faults.stop) {
      faults.stop = moment;
      faults.reaches = reaches;
    }
  }

  static Stop draw(const FaultAim& aim) {
    Stop stop{aim.vertex, aim.seen_for_good(), {}};
    std::vector<Vertex>& some = aim.in_rounds ? stop.reaches : stop.misses;
    for (const Vertex u : aim.receivers) {
      if (aim.is_chained ? u == aim.peer : aim.random.chance(0.5)) some.push_back(u);
    }
    return stop;
  }
  static std::vector<Drawing<Stop>> drawings() { return {{kind, draw}}; }

  std::vector<Stop> simpler() const {
    std::vector<Stop> all = with_simpler_periods(*this);
    if (reaches.size() > 1) all.push_back({vertex, when, {}});
    for (const Vertex spare : reaches) std::erase(all.emplace_back(*this).reaches, spare);
    for (const Vertex spare : misses) std::erase(all.emplace_back(*this).misses, spare);
    return all;
  }

  Vertex failing_vertex() const { return vertex; }
  static bool is_masked() { return false; }
  bool operator==(const Stop&) const = default;
};

}  // namespace locus::faults
