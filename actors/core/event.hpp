#pragma once

#include <cstring>
#include <memory>
#include <tuple>
#include <type_traits>

#include "locus/actors/core/channel.hpp"
#include "locus/actors/core/hot_assert.hpp"
#include "locus/actors/core/packet.hpp"
#include "locus/actors/core/time.hpp"

namespace locus {

/// Something due to happen at a vertex. Only a packet's events carry anything: the others wake a
/// layer, which keeps its own record of what is due.
struct Event {
  /// In the order in which simultaneous events happen. A `download` is a packet that has waited
  /// for the vertex's downlink. An `incident` also marks the end of a turn that takes time.
  enum class Kind : std::uint8_t {
    start,
    recovery,
    incident,
    download,
    packet,
    link_timer,
    timer,
    crash
  };

  Time time = 0;
  Vertex vertex = 0;
  /// The vertex's own end of the channel that a packet or a link timer belongs to.
  Channel channel : 29 = 0;
  Kind kind : 3 = Kind::start;
  Packet packet;
};

static_assert(sizeof(Event) == 48, "a run's memory is mostly events");
static_assert(sizeof(Message) == 2 * sizeof(std::uint64_t) &&
                  std::is_nothrow_default_constructible_v<Message>,
              "relocate() takes a message for two words that do not point to it");

/// Moves an event to a place that owns nothing, in three instructions where a move takes thirty.
[[gnu::always_inline]] inline void relocate(Event& from, Event& to) {
  LOCUS_HOT_ASSERT(&from != &to && !to.packet.payload);
  std::memcpy(static_cast<void*>(&to), static_cast<const void*>(&from), sizeof(Event));
  std::construct_at(&from.packet.payload);
}

/// The order of one vertex's events. It does not depend on how vertices are split among shards,
/// and events that it cannot tell apart have the same effect.
inline bool precedes(const Event& a, const Event& b) {
  if (a.time != b.time) return a.time < b.time;
  const auto key = [](const Event& event) {
    const Packet& packet = event.packet;
    return std::tuple(event.kind, Channel{event.channel}, packet.sequenced, packet.sequence,
                      packet.early, packet.acknowledged, packet.signal, packet.garbled,
                      packet.duplicate);
  };
  return key(a) < key(b);
}

/// For a heap whose top is the earliest event.
inline bool follows(const Event& a, const Event& b) {
  return precedes(b, a);
}

}  // namespace locus
