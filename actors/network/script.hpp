#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "locus/actors/core/time.hpp"
#include "locus/models/graph/graph.hpp"
#include "locus/protocols/interface/message.hpp"

namespace locus {

/// What becomes of some messages or timers of an event-style protocol.
struct Cue {
  // Which ones. A key that is not set fits all.
  /// The sender, or whose timer it is.
  std::optional<Vertex> from;
  std::optional<Vertex> to;
  /// Part of its description in traces.
  std::string contains;
  /// Its place, from 1, among those that fit the keys above. It needs `from`.
  std::optional<std::uint32_t> number;

  /// When it arrives or runs out. What is sent or set later than this is not concerned.
  std::optional<Time> at;
  /// Or else how much longer than usual it takes.
  Time hold = 0;
  bool drop = false;
  /// What arrives in its place, and the JSON that stands for that.
  std::optional<Message> lie;
  std::string lie_text;
  /// When a second copy arrives.
  std::optional<Time> again;
};

/// A schedule that was written down. Of several cues for one message or timer, the first counts.
struct Script {
  std::vector<Cue> messages;
  std::vector<Cue> timers;

  bool empty() const { return messages.empty() && timers.empty(); }
};

}  // namespace locus
