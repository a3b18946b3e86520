#pragma once

#include <algorithm>
#include <cstddef>

#include "locus/actors/core/turn_record.hpp"
#include "locus/protocols/interface/local.hpp"

namespace locus {

/// Turns what the neighbours of a vertex have sent into what it hears of that through the air.
inline void listen(Medium medium, bool was_silent, TurnInput& input) {
  const std::size_t senders = input.received.size();
  if (!was_silent || senders != 1 || medium == Medium::beep) input.received.clear();
  if (was_silent && senders > 0 && medium != Medium::radio)
    input.notices.push_back({.kind = Stimulus::Kind::noise});
}

/// Whether a step has sent nothing, or the same on each of so many ports.
inline bool only_broadcasts(const TurnEffects& effects, std::size_t ports) {
  return effects.sent.empty() || (effects.sent.size() >= ports &&
                                  std::ranges::all_of(effects.sent, [&](const PeerMessage& it) {
                                    return it.message == effects.sent[0].message;
                                  }));
}

}  // namespace locus
