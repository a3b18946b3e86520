#include "locus/actors/network/wires.hpp"

#include <algorithm>

namespace locus {

Wires::Wires(const RunInput& input, VertexRange range)
    : input_(input),
      graph_(input.graph()),
      network_(*input.options.network),
      range_(range),
      arc_count_(graph_.arc_count()),
      draws_(input.options),
      delaying_channels_(network_.only_delays() && input.options.trace == nullptr ? arc_count_ : 0),
      steady_channels_(network_.is_steady() && input.options.trace == nullptr ? arc_count_ : 0),
      can_die_(network_.has_dead_links() || !network_.faults().empty()),
      // One more, so that it is empty only where no channel has a queue.
      link_queues_(network_.has_rate_limits() ? range.arc_count + 1 : 0),
      direct_wires_(input.problem.reach_all ? range.size() : 0),
      distant_laws_(network_.has_distant_laws() ? range.size() : 0) {
  if (network_.has_host_queues()) {
    host_queues_ = std::make_unique<Queues>(network_.hosts(), range.first, range.last,
                                            input.options.limits.end_time, input.plots_queues());
  }
  wires_.reserve(range.arc_count);
  for (Arc arc = range.first_arc; arc < range.first_arc + range.arc_count; ++arc) {
    wires_.push_back({{}, graph_.head(arc), graph_.reverse(arc)});
  }
}

Wires::DirectWire& Wires::direct_wire(Vertex v, Channel channel) {
  const DirectWire unused{{{}, channel - arc_count_, direct_channel(graph_, v)}};
  return direct_wires_[v - range_.first].try_emplace(channel, unused).first->second;
}

const LinkLaw& Wires::direct_law(Vertex v, Edge way, Time now) const {
  if (const auto arc = graph_.find_arc(way.from, way.to)) return network_.law(*arc, now);
  if (distant_laws_.empty()) return network_.usual_law();
  auto& known = distant_laws_[v - range_.first];
  const std::uint64_t key = join_words(way.from, way.to);
  if (const auto found = known.find(key); found != known.end()) return found->second;
  return known.emplace(key, network_.distant_law(way.from, way.to)).first->second;
}

Queue& Wires::link_queue(Vertex v, Channel channel) {
  return is_direct(channel) ? direct_wire(v, channel).queue
                            : link_queues_[channel - range_.first_arc];
}

void Wires::clear_queue(Arc arc) {
  if (!link_queues_.empty()) link_queues_[arc - range_.first_arc] = {};
}

Time Wires::outage_end(Vertex v, Channel channel, bool back, Time now) const {
  const bool direct = is_direct(channel);
  const Vertex from = back ? peer_on(graph_, channel) : v;
  const Vertex to = back ? v : peer_on(graph_, channel);
  const std::optional<Arc> arc = graph_.find_arc(from, to);
  Time until = now;
  if (!arc && direct_law(v, {from, to}, now).dead()) return never;
  if (arc && network_.law(*arc, now).dead()) until = network_.next_law_change(*arc, now);
  const FaultSchedule& faults = network_.faults();
  if (faults.empty()) return until;
  return std::max({until, faults.down(to).next_gap_from(now),
                   direct ? faults.cut_between(from, to).next_gap_from(now)
                          : faults.cut(*arc).next_gap_from(now)});
}

Wires::Passage Wires::send_off(Context& context, Vertex v, Channel channel, Packet&& packet,
                               bool retransmission) {
  Wire& used = wire(v, channel);
  const LinkLaw& chances = law(v, channel, context.now);
  const std::uint32_t number = used.number(packet);
  const Dispatch dispatch{v, used.head, is_direct(channel) ? std::nullopt : std::optional(channel),
                          header_bits(packet) + packet.payload.bits(), context.now};
  const auto draw = [&](std::uint32_t copy) __attribute__((always_inline)) -> RandomBlock {
    if (chances.misbehaves() || is_direct(channel)) return draws(v, channel, number, copy);
    return {delay_draw(context, channel, number)};
  };
  Queue no_queue;
  const PacketFate fate = decide_fate(
      dispatch, chances, network_.faults(), used,
      chances.nanoseconds_per_bit > 0 ? link_queue(v, channel) : no_queue, host_queues(), draw);

  bool succeeds = false;
  const auto send = [&](const Flight& flight, Packet&& copy) __attribute__((always_inline)) {
    if (context.tracing) {
      TraceEvent& event = record_packet(context, input_, v, channel, copy, flight);
      event.retransmission = retransmission;
      event.overflowed = fate.overflowed;
    }
    if (flight.fate != TraceEvent::Fate::delivered) {
      ++context.traffic.dropped;
      if (fate.overflowed) ++context.traffic.overflowed;
      return;
    }
    if (flight.corrupted) [[unlikely]] {
      ++context.traffic.corrupted;
      const RandomBlock block = draws(v, channel, number, copy.duplicate ? 3 : 2);
      garble(copy,
             static_cast<std::uint32_t>(to_below(join_words(block[0], block[1]), dispatch.bits)));
    }
    succeeds |= !flight.corrupted;
    used.land(context, flight.arrival, std::move(copy));
  };
  if (fate.second) [[unlikely]] {
    ++context.traffic.duplicated;
    send(fate.first, Packet(packet));
    packet.duplicate = true;
  }
  send(fate.second ? *fate.second : fate.first, std::move(packet));
  return {fate.departure, succeeds, fate.overflowed};
}

TraceEvent& record_packet(Context& context, const RunInput& input, Vertex v, Channel channel,
                          const Packet& packet, const Flight& flight) {
  TraceEvent& event = context.record(TraceEvent::Kind::packet, v);
  event.round = packet.round;
  event.peer = peer_on(input.graph(), channel);
  event.label = label_of(packet);
  if (packet.payload) event.payload = input.protocol.describe(packet.payload);
  event.payload_bits = packet.payload.bits();
  event.bits = header_bits(packet) + event.payload_bits;
  event.arrival = Duration(flight.arrival);
  event.fate = flight.fate;
  event.duplicate = packet.duplicate;
  event.corrupted = flight.corrupted;
  event.addressed = is_direct(input.graph(), channel);
  return event;
}

}  // namespace locus
