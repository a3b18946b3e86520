#pragma once

#include <cstdint>
#include <unordered_set>
#include <vector>

#include "locus/protocols/interface/turn.hpp"

namespace locus {

/// Among more timers than this, a cancel does not search. It is noted, and carried out later.
constexpr std::size_t few_timers = 32;

struct TimerHash {
  std::size_t operator()(const Message& value) const {
    std::uint64_t hash = value.bits();
    for (std::uint32_t offset = 0; offset < value.bits(); offset += 64) {
      hash = (hash ^ value.peek(offset, 64)) * 0x9e3779b97f4a7c15U;
      hash ^= hash >> 32U;
    }
    return hash;
  }
};

/// Among a turn's timers, an entry with this delay cancels those before it that have its value.
constexpr Duration cancelling_delay{-1};

/// Leaves only the timers that the turn has set and not cancelled.
inline void settle_cancels(std::vector<Reaction::Timer>& timers) {
  if (timers.size() <= few_timers) return;
  std::unordered_set<Message, TimerHash> cancelled;
  for (auto timer = timers.rbegin(); timer != timers.rend(); ++timer) {
    if (timer->delay == cancelling_delay) cancelled.insert(timer->value);
    if (cancelled.contains(timer->value)) timer->delay = cancelling_delay;
  }
  std::erase_if(timers, [](const Reaction::Timer& it) { return it.delay == cancelling_delay; });
}

}  // namespace locus
