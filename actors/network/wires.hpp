#pragma once

#include <memory>
#include <unordered_map>

#include "locus/actors/core/context.hpp"
#include "locus/actors/core/run_input.hpp"
#include "locus/actors/network/network.hpp"
#include "locus/actors/network/packet_draws.hpp"
#include "locus/actors/network/packet_fate.hpp"
#include "locus/models/base/large_vector.hpp"

namespace locus {

/// Puts a copy of a packet that `v` sends into the trace.
TraceEvent& record_packet(Context& context, const RunInput& input, Vertex v, Channel channel,
                          const Packet& packet, const Flight& flight);

/// The channels out of a range of vertices, during one run. A packet's fate is decided as it sets
/// off, by the network seed, the sample, the channel, the packet's number on it and the faults.
/// Links that only delay or only lose take a shortcut past decide_fate, unless there is a trace.
class Wires {
 public:
  struct Passage {
    /// When the packet's last bit left the sender.
    Time departure;
    /// Whether an intact copy will arrive.
    bool succeeds;
    /// It found a queue full, which will have room at `departure`.
    bool overflowed = false;
  };

  Wires(const RunInput& input, VertexRange range);

  [[gnu::always_inline]] Passage transmit(Context& context, Vertex v, Channel channel,
                                          Packet&& packet, bool retransmission = false) {
    count(context.traffic, packet, retransmission);
    if (channel >= delaying_channels_) {
      return send_off(context, v, channel, std::move(packet), retransmission);
    }
    // Nothing can happen to it but a delay.
    Wire& wire = wires_[channel - range_.first_arc];
    const std::uint32_t number = wire.number(packet);
    const LinkLaw& law = network_.law(channel);
    const std::uint32_t quantile = law.jitter > 0 ? delay_draw(context, channel, number) : 0;
    wire.land(context, context.now + law.delay(quantile), std::move(packet));
    return {context.now, true};
  }

  /// The same, but quicker on a link that does nothing worse than lose packets.
  [[gnu::always_inline]] Passage transmit_at_risk(Context& context, Vertex v, Channel channel,
                                                  Packet&& packet, bool retransmission) {
    if (channel >= steady_channels_ || !network_.law(channel).only_loses()) {
      return transmit_apart(context, v, channel, std::move(packet), retransmission);
    }
    Wire& wire = wires_[channel - range_.first_arc];
    const std::uint32_t number = wire.number(packet);
    const RandomBlock words = draws_.block(channel, number, 0);
    const LinkLaw& law = network_.law(channel);
    count(context.traffic, packet, retransmission);
    if (wire.loses(law, words[for_loss])) {
      ++context.traffic.dropped;
      return {context.now, false};
    }
    wire.land(context, context.now + law.delay(words[for_delay]), std::move(packet));
    return {context.now, true};
  }

  [[gnu::always_inline]] void prefetch(Arc arc) const {
    __builtin_prefetch(&wires_[arc - range_.first_arc]);
  }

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

  bool is_direct(Channel channel) const { return channel >= arc_count_; }
  /// The laws of a channel of `v`, and of the way back, at `now`.
  const LinkLaw& law(Vertex v, Channel channel, Time now) const {
    return is_direct(channel) ? direct_law(v, {v, channel - arc_count_}, now)
                              : network_.law(channel, now);
  }
  const LinkLaw& law_back(Vertex v, Channel channel, Time now) const {
    return is_direct(channel) ? direct_law(v, {channel - arc_count_, v}, now)
                              : network_.law(wires_[channel - range_.first_arc].reverse, now);
  }

  /// The number that the channel's next packet will have.
  std::uint32_t next_number(Vertex v, Channel channel) { return wire(v, channel).packets_sent; }
  /// When the packets that are queueing for a rate-limited channel will all have left.
  Time free_at(Vertex v, Channel channel) {
    return link_queues_.empty() ? 0 : link_queue(v, channel).free_at;
  }
  /// Null if hosts have none.
  Queues* host_queues() const { return host_queues_.get(); }
  /// Forgets the packets that are queueing for a link which has gone.
  void clear_queue(Arc arc);

  /// For a channel of `v`, or the way back: no packet that sets off between `now` and this time can
  /// arrive intact, unless it is slow enough to outlast a crash. It may be `now`, or `never`.
  Time dead_until(Vertex v, Channel channel, bool back, Time now) const {
    return can_die_ ? outage_end(v, channel, back, now) : now;
  }

 private:
  /// All that sending needs, in one place in memory.
  struct Wire : WireHistory {
    Vertex head = 0;
    Channel reverse = 0;

    /// Counts the packet, and returns its number.
    std::uint32_t number(Packet& packet) {
      if (!packet.sequenced) packet.sequence = packets_sent;
      return packets_sent++;
    }
    [[gnu::always_inline]] void land(Context& context, Time arrival, Packet&& packet) const {
      context.emit(arrival, head, Event::Kind::packet, reverse, std::move(packet));
    }
  };
  struct DirectWire : Wire {
    Queue queue;
  };

  /// Many vertices have a direct channel of the same number, so each has a series of its own.
  [[gnu::always_inline]] RandomBlock draws(Vertex v, Channel channel, std::uint32_t number,
                                           std::uint32_t block) const {
    return draws_.block(channel, number, block, is_direct(channel) ? std::uint64_t{1} + v : 0);
  }
  std::uint32_t delay_draw(Context& context, Arc arc, std::uint32_t number) const {
    if (const std::uint64_t counter = join_words(draws_.whole(arc) / 4, number);
        counter != context.delay_counter) {
      context.delay_counter = counter;
      context.delay_draws = draws_.delays(arc, number);
    }
    return context.delay_draws[draws_.whole(arc) % 4];
  }

  Wire& wire(Vertex v, Channel channel) {
    return is_direct(channel) ? direct_wire(v, channel) : wires_[channel - range_.first_arc];
  }
  DirectWire& direct_wire(Vertex v, Channel channel);
  /// `v` is the end that asks.
  const LinkLaw& direct_law(Vertex v, Edge way, Time now) const;
  Time outage_end(Vertex v, Channel channel, bool back, Time now) const;
  Queue& link_queue(Vertex v, Channel channel);

  [[gnu::noinline]] Passage transmit_apart(Context& context, Vertex v, Channel channel,
                                           Packet&& packet, bool retransmission) {
    return transmit(context, v, channel, std::move(packet), retransmission);
  }
  Passage send_off(Context& context, Vertex v, Channel channel, Packet&& packet,
                   bool retransmission);

  const RunInput& input_;
  const Graph& graph_;
  const Network& network_;
  VertexRange range_;
  Arc arc_count_;
  PacketDraws draws_;
  /// The channels below this only delay, and nobody is watching them: all arcs, or none.
  Channel delaying_channels_;
  /// The same for channels on which only their law, which never changes, decides a packet's fate.
  Channel steady_channels_;
  bool can_die_;
  LargeVector<Wire> wires_;
  std::vector<Queue> link_queues_;
  std::unique_ptr<Queues> host_queues_;
  /// By vertex, those that it has used.
  std::vector<std::unordered_map<Channel, DirectWire>> direct_wires_;
  /// By vertex, those that it has asked for, by their two ends.
  mutable std::vector<std::unordered_map<std::uint64_t, LinkLaw>> distant_laws_;
};

}  // namespace locus
