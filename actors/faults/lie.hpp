#pragma once

#include <string>

#include "locus/actors/faults/aim.hpp"
#include "locus/actors/faults/keys.hpp"

namespace locus::faults {

/// A vertex sends another this message: in a round in place of whatever it would have sent, and at
/// a time beside it. From then on a checker sees it as Byzantine.
struct Lie {
  static constexpr const char* kind = "lie";

  Vertex from = 0;
  Vertex to = 0;
  When when{.by_round = true};
  /// As JSON, and as it travels. `null` is silence.
  std::string text;
  Message message;
  /// It goes to the receiver's identifier, although an edge joins the two.
  bool addressed = false;

  void keys(FaultKeys& table) {
    table.link(from, to);
    table.when(when, {.lasts = false});
    table.message("message", text, message);
    table.flag("addressed", addressed);
    table.require(!addressed || table.reaches_all(), "addressed", "needs --reach all");
  }

  void apply(FaultSchedules& schedules) const {
    schedules.of(when).edit(from).told.push_back({when.period.start, to, addressed, message});
  }

  static std::vector<Drawing<Lie>> drawings() { return {}; }
  static std::vector<Lie> simpler() { return {}; }

  Vertex failing_vertex() const { return from; }
  static bool is_masked() { return false; }
  bool operator==(const Lie&) const = default;
};

}  // namespace locus::faults
