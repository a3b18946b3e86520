#pragma once

#include "locus/actors/core/packet.hpp"
#include "locus/actors/core/trace.hpp"
#include "locus/actors/faults/schedule.hpp"
#include "locus/actors/network/link_law.hpp"
#include "locus/actors/network/queues.hpp"

namespace locus {

// The words of a copy's block of random bits.
constexpr std::size_t for_delay = 0;
constexpr std::size_t for_loss = 1;
constexpr std::size_t for_duplication = 2;
constexpr std::size_t for_corruption = 3;

/// What one direction of a link remembers of its packets.
struct WireHistory {
  std::uint32_t packets_sent = 0;
  bool lost_last = false;

  /// For the packet that has just been counted.
  bool loses(const LinkLaw& law, std::uint32_t word) {
    const Chance& later_loss = lost_last ? law.loss_after_loss : law.loss_after_delivery;
    return lost_last = (packets_sent == 1 ? law.first_loss : later_loss)(word);
  }
};

/// A packet that is about to set off.
struct Dispatch {
  Vertex from = 0;
  Vertex to = 0;
  /// None if it is addressed.
  std::optional<Arc> arc;
  std::uint32_t bits = 0;
  Time now = 0;
};

/// What becomes of one copy of a packet.
struct Flight {
  /// When it arrives, or would have.
  Time arrival = 0;
  TraceEvent::Fate fate = TraceEvent::Fate::delivered;
  bool corrupted = false;
};

struct PacketFate {
  /// When its last bit leaves the sender; or if it has overflowed, as Queues::Wait says.
  Time departure = 0;
  Flight first;
  std::optional<Flight> second;
  /// It is lost to a full queue at its sender.
  bool overflowed = false;
};

/// All that a network does to a packet, which `history` has counted, until it reaches the
/// receiver's downlink. `queues` is null if hosts have none, and `draw(copy)` gives the random bits
/// of copy 0 or 1.
template <class Draw>
[[gnu::always_inline]] inline PacketFate decide_fate(const Dispatch& packet, const LinkLaw& law,
                                                     const FaultSchedule& faults,
                                                     WireHistory& history, Queue& link,
                                                     Queues* queues, const Draw& draw) {
  using enum TraceEvent::Fate;
  PacketFate fate{packet.now};
  Time& departure = fate.departure;
  if (queues != nullptr && packet.from != packet.to) {
    // A host that goes down loses what its uplink has not sent.
    const Time crash = faults.empty() ? never : faults.down(packet.from).next_from(packet.now + 1);
    Queues::Wait wait =
        queues->pass(Resource::uplink, packet.from, packet.bits, packet.now, true, crash);
    if (wait.until > crash) return {crash, {crash, lost}, std::nullopt, wait.overflows};
    if (!wait.overflows && law.nanoseconds_per_bit > 0)
      wait = queues->offer(link, law, packet.from, packet.bits, wait.until);
    departure = wait.until;
    if (wait.overflows) {
      fate.first = {packet.now, lost};
      fate.overflowed = true;
      return fate;
    }
  }
  if (law.nanoseconds_per_bit > 0) {
    departure = link.free_at = std::min(
        2 * time_horizon, std::max(link.free_at, departure) + law.transmission(packet.bits));
  }
  const RandomBlock words = draw(0);
  const bool is_lost = (law.misbehaves() || !packet.arc) && history.loses(law, words[for_loss]);
  const auto is_cut = [&](Time arrival) {
    if (!packet.arc) return faults.cut_between(packet.from, packet.to).overlaps(departure, arrival);
    return faults.cut(*packet.arc).overlaps(departure, arrival) ||
           faults.missing(*packet.arc).overlaps(packet.now, arrival);
  };
  const auto fly = [&](const RandomBlock& own) __attribute__((always_inline)) {
    const Time delay = law.delay(own[for_delay]);
    Flight flight{departure + delay, is_lost ? lost : delivered};
    if (!faults.empty()) {
      // With no delay at all, answers could follow each other for ever just before a crash.
      flight.arrival =
          departure + std::max<Time>(1, faults.stretched(packet.from, packet.now, delay));
      if (!is_lost && faults.down(packet.to).contains(flight.arrival)) flight.fate = receiver_down;
      if (!is_lost && is_cut(flight.arrival)) flight.fate = cut;
    }
    flight.corrupted = flight.fate == delivered && law.corrupt(own[for_corruption]);
    return flight;
  };
  fate.first = fly(words);
  if (!is_lost && law.duplicate(words[for_duplication])) [[unlikely]]
    fate.second = fly(draw(1));
  return fate;
}

}  // namespace locus
