#pragma once

#include <optional>
#include <string>
#include <vector>

#include "locus/actors/core/channel.hpp"
#include "locus/protocols/interface/protocol.hpp"

namespace locus {

/// A message, as one of its two ends sees it.
struct PeerMessage {
  /// The sender of one that was received, and the receiver of one that was sent.
  Vertex peer = 0;
  Message message;
  /// None for an addressed message.
  std::optional<Port> port;

  bool operator==(const PeerMessage&) const = default;
};

/// All that a vertex is given for one turn: a step in rounds, or a reaction to an event.
struct TurnInput {
  Vertex vertex = 0;
  /// The round, or in the event style how many turns the vertex has taken before.
  std::uint32_t number = 0;
  /// It is first replaced by a new one, which has only what was stable.
  bool restarts = false;
  /// In order of their ports, and then the addressed ones in order of their senders' identifiers.
  std::vector<PeerMessage> received;
  /// Round style: what it is told before its step.
  std::vector<Stimulus> notices;

  // Event style.
  Stimulus stimulus;
  /// By the vertex's own clock.
  Duration now{};
  /// The length of the longest chain of messages and timers that has led here.
  std::uint32_t chain = 0;

  /// Starts on another turn, and keeps the lists' memory.
  void reset(Vertex whose) {
    vertex = whose;
    restarts = false;
    received.clear();
    notices.clear();
    stimulus = {};
  }
};

/// All that a vertex does in one turn.
struct TurnEffects {
  /// Those on ports come first. They include what it sent on a port that is down.
  std::vector<PeerMessage> sent;
  std::vector<Reaction::Timer> timers;
  /// These apply to the timers of earlier turns.
  std::vector<Message> cancelled;
  bool halted = false;
  /// Round style: until this round it steps only if it has a message or a notice.
  std::uint32_t wake_round = 0;

  bool operator==(const TurnEffects&) const = default;
};

/// A turn, with all that it takes to repeat it.
struct LoggedTurn : TurnInput {
  /// Empty unless the network changes.
  PortTable ports;
  TurnEffects effects;
  /// Why the protocol broke in this turn, if it did.
  std::optional<std::string> error;
};

/// The first turns of a run, but for those of an adversary.
struct TurnLog {
  std::size_t capacity = 0;
  std::vector<LoggedTurn> turns;
  /// With which the vertices were made. Empty unless the network changes.
  std::vector<PortTable> first_ports;

  bool is_full() const { return turns.size() >= capacity; }
};

}  // namespace locus
