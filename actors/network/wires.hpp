#pragma once

#include "locus/actors/engines/engines.hpp"
#include "locus/actors/network/event.hpp"
#include "locus/actors/network/network.hpp"
#include "locus/models/base/large_vector.hpp"

namespace locus {

/// The links out of a range of vertices, during one run. A packet's fate is decided as it sets
/// off, by the network seed, the sample, the arc, the packet's number on it and the faults.
class Wires {
 public:
  struct Passage {
    /// When the packet's last bit left the sender.
    Time departure;
    /// Whether an intact copy will arrive.
    bool succeeds;
  };

  Wires(const RunInput& input, Vertex first, Vertex last);

  [[gnu::always_inline]] Passage transmit(Context& context, Arc arc, Packet&& packet,
                                          bool retransmission = false) {
    const std::uint32_t number = wires_[arc - first_arc_].packets_sent++;
    if (!packet.sequenced) packet.sequence = number;
    count(context.traffic, packet, retransmission);
    if (!only_delays_) return expose(context, arc, number, std::move(packet), retransmission);
    const LinkLaw& law = network_.law(arc);
    const Time delay = law.jitter > 0 ? law.delay(delay_draw(context, arc, number)) : law.mean;
    land(context, arc, context.now + delay, std::move(packet));
    return {context.now, true};
  }

  [[gnu::always_inline]] void prefetch(Arc first, Arc count) const {
    prefetch_items(&wires_[first - first_arc_], count);
  }

  /// When the packets that are queueing for a rate-limited link will all have left.
  Time free_at(Arc arc) const { return free_at_.empty() ? 0 : free_at_[arc - first_arc_]; }
  /// Whether no packet sent from `now` on can arrive intact.
  bool dead_for_good(Arc arc, Time now) const;

 private:
  /// Blocks 0 and 1 decide the fates of a packet's copies, and 2 and 3 which of their bits flips.
  static constexpr std::uint32_t shared_block = 4;

  /// All that sending needs, in one place in memory.
  struct Wire {
    Vertex head;
    Arc reverse;
    std::uint32_t packets_sent = 0;
    bool lost_last = false;
  };

  static void count(Traffic& traffic, const Packet& packet, bool retransmission) {
    ++traffic.sent;
    traffic.control_bits += header_bits(packet);
    if (retransmission) {
      ++traffic.retransmitted;
      traffic.control_bits += packet.payload.bits();
    } else if (!packet.payload) {
      ++traffic.control_messages;
      if (packet.signal == Signal::none) ++traffic.link_acknowledgements;
    }
  }

  RandomBlock draws(Arc arc, std::uint32_t number, std::uint32_t block) const {
    return philox(key_, {arc, number, block, input_.options.sample});
  }

  /// A link that only delays needs one word for a packet, and shares a block with three others.
  std::uint32_t delay_draw(Context& context, Arc arc, std::uint32_t number) const {
    if (const std::uint64_t counter = join_words(arc / 4, number);
        counter != context.delay_counter) {
      context.delay_counter = counter;
      context.delay_draws = draws(arc / 4, number, shared_block);
    }
    return context.delay_draws[arc % 4];
  }

  [[gnu::always_inline]] void land(Context& context, Arc arc, Time arrival, Packet&& packet) const {
    const Wire& wire = wires_[arc - first_arc_];
    context.emit(arrival, wire.head, Event::Kind::packet, wire.reverse, std::move(packet));
  }

  /// One copy of a packet on its way.
  struct Flight {
    Arc arc;
    std::uint32_t number;
    Time departure;
    RandomBlock draws;
    bool lost;
    bool retransmission;
  };

  Passage expose(Context& context, Arc arc, std::uint32_t number, Packet&& packet,
                 bool retransmission);
  bool loses(Arc arc, std::uint32_t number, std::uint32_t word);
  /// Returns whether the copy will arrive intact.
  bool fly(Context& context, const Flight& flight, Packet&& packet) const;
  TraceEvent& describe(Context& context, const Flight& flight, const Packet& packet) const;

  const RunInput& input_;
  const Graph& graph_;
  const Network& network_;
  std::uint64_t key_;
  Arc first_arc_;
  bool only_delays_;
  LargeVector<Wire> wires_;
  std::vector<Time> free_at_;
};

}  // namespace locus
