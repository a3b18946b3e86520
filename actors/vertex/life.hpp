#pragma once

#include "locus/actors/core/turn_record.hpp"
#include "locus/actors/vertex/timers.hpp"

namespace locus {

/// What decides whether a vertex takes a turn, apart from its protocol's own state.
///
/// The functions here are all the rules for it, and depend on nothing but their arguments. An
/// engine calls them when its clock says so, `explore` in every order that it can, and a story
/// with some events left out.
struct Life {
  enum class Phase : std::uint8_t { unstarted, running, halted };

  Phase phase = Phase::unstarted;
  /// It has lost its state, and starts afresh when it is next up, even if it had halted.
  bool is_blank = false;
  /// Event style: it has not yet been told that it is back.
  bool has_crashed = false;
  /// Round style: as in TurnEffects.
  std::uint32_t wake_round = 0;

  /// Whether a message, a timer or a notice gives it a turn in the event style.
  bool listens() const { return phase == Phase::running && !is_blank; }
  /// Whether it takes no more turns, unless a fault makes it start afresh.
  bool has_halted() const { return phase == Phase::halted && !is_blank; }
};

/// Amnesia, or leaving the network. One that has not started has nothing to forget.
inline void forget(Life& life) {
  life.is_blank = life.phase != Life::Phase::unstarted;
}

/// The adversary's program replaces the protocol, and is yet to start.
inline void hand_over(Life& life) {
  life = {};
}

// The round style.

enum class Step : std::uint8_t { none, slept, taken };

/// The vertex is up in the round of `input`, which has its messages and notices. Says whether it
/// steps, and completes the input.
inline Step open_round(Life& life, TurnInput& input) {
  if (life.has_halted()) return Step::none;
  input.restarts = life.is_blank;
  // A new vertex is made with its links as they are, so no notice is news to it.
  if (input.restarts) input.notices.clear();
  if (!life.listens()) life = {.phase = Life::Phase::running};
  const bool is_roused = !input.received.empty() || !input.notices.empty();
  return input.number < life.wake_round && !is_roused ? Step::slept : Step::taken;
}

inline void close_round(Life& life, const TurnEffects& effects) {
  life.wake_round = effects.halted ? 0 : effects.wake_round;
  if (effects.halted) life.phase = Life::Phase::halted;
}

// The event style.

inline void crash(Life& life, Timers& timers) {
  life.has_crashed = true;
  timers.clear();
}

/// The vertex is up. Says whether it has yet to start or to recover, and completes the input.
inline bool resume(Life& life, Timers& timers, TurnInput& input) {
  const bool starts = life.is_blank || life.phase == Life::Phase::unstarted;
  input.restarts = life.is_blank;
  input.stimulus = {starts ? Stimulus::Kind::start : Stimulus::Kind::recovery};
  if (!starts) return std::exchange(life.has_crashed, false) && life.listens();
  life = {.phase = Life::Phase::running};
  timers.clear();
  return true;
}

/// `due(timer)` says when a timer that is set `now` runs out. It may be `never`.
template <class Due>
void close_reaction(Life& life, Timers& timers, const TurnInput& input, const TurnEffects& effects,
                    Time now, const Due& due) {
  if (effects.halted) {
    life.phase = Life::Phase::halted;
    return timers.clear();
  }
  for (const Message& value : effects.cancelled) timers.cancel(value);
  for (std::uint32_t place = 0; place < effects.timers.size(); ++place) {
    const Reaction::Timer& timer = effects.timers[place];
    const Time end = due(timer);
    if (end != never) timers.set({end, input.number, place, input.chain, end == now, timer.value});
  }
}

}  // namespace locus
