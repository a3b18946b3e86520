#pragma once

#include "locus/actors/engines/engines.hpp"
#include "locus/actors/network/event.hpp"
#include "locus/actors/network/network.hpp"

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

  Passage transmit(Context& context, Arc arc, Packet&& packet, bool retransmission = false) {
    const std::uint32_t number = packets_sent_[arc - first_arc_]++;
    if (!packet.sequenced) packet.sequence = number;
    count(context.traffic, packet, retransmission);
    if (!only_delays_) return expose(context, arc, number, std::move(packet), retransmission);
    const LinkLaw& law = network_.law(arc);
    const Time delay = law.jitter > 0 ? law.delay(draws(arc, number, 0)[0]) : law.mean;
    land(context, arc, context.now + delay, std::move(packet));
    return {context.now, true};
  }

  /// When the packets that are queueing for a rate-limited link will all have left.
  Time free_at(Arc arc) const { return free_at_.empty() ? 0 : free_at_[arc - first_arc_]; }
  /// Whether no packet sent from `now` on can arrive intact.
  bool dead_for_good(Arc arc, Time now) const;

 private:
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

  void land(Context& context, Arc arc, Time arrival, Packet&& packet) const {
    context.emit(arrival, graph_.head(arc), Event::Kind::packet, graph_.reverse(arc)).packet =
        std::move(packet);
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
  std::vector<std::uint32_t> packets_sent_;
  std::vector<std::uint8_t> lost_last_;
  std::vector<Time> free_at_;
};

}  // namespace locus
