#include "locus/actors/network/wires.hpp"

namespace locus {

Wires::Wires(const RunInput& input, Vertex first, Vertex last)
    : input_(input),
      graph_(input.graph()),
      network_(*input.options.network),
      key_(derive_seed(input.options.network_seed, "network")),
      sample_(input.options.sample),
      first_arc_(graph_.first_arc(first)),
      is_plain_(!network_.has_rate_limits() && network_.faults().empty() &&
                input.options.trace == nullptr),
      free_at_(network_.has_rate_limits() ? graph_.first_arc(last) - first_arc_ : 0) {
  wires_.reserve(graph_.first_arc(last) - first_arc_);
  for (Arc arc = first_arc_; arc < graph_.first_arc(last); ++arc) {
    wires_.push_back({graph_.head(arc), graph_.reverse(arc)});
  }
}

bool Wires::dead_for_good(Arc arc, Time now) const {
  const FaultSchedule& faults = network_.faults();
  if (network_.law(arc).dead()) return true;
  return !faults.empty() && (faults.cut(arc).lasts_for_good_from(now) ||
                             faults.down(graph_.head(arc)).lasts_for_good_from(now));
}

Wires::Passage Wires::expose(Context& context, Arc arc, std::uint32_t number, Packet&& packet,
                             bool retransmission) {
  const LinkLaw& law = network_.law(arc);
  Flight flight{arc, number, context.now, {}, false, retransmission};
  flight.draws =
      law.misbehaves() ? draws(arc, number, 0) : RandomBlock{delay_draw(context, arc, number)};
  if (law.nanoseconds_per_bit > 0) {
    Time& free = free_at_[arc - first_arc_];
    free = std::min(2 * time_horizon,
                    std::max(free, context.now) +
                        law.transmission(header_bits(packet) + packet.payload.bits()));
    flight.departure = free;
  }
  flight.lost = law.misbehaves() && loses(law, arc, number, flight.draws[for_loss]);
  if (flight.lost || !law.duplicate(flight.draws[for_duplication])) {
    return {flight.departure, fly(context, flight, std::move(packet))};
  }

  ++context.traffic.duplicated;
  const bool first_succeeds = fly(context, flight, Packet(packet));
  flight.draws = draws(arc, number, 1);
  packet.duplicate = true;
  const bool second_succeeds = fly(context, flight, std::move(packet));
  return {flight.departure, first_succeeds || second_succeeds};
}

bool Wires::fly(Context& context, const Flight& flight, Packet&& packet) const {
  using enum TraceEvent::Fate;
  const Arc arc = flight.arc;
  const LinkLaw& law = network_.law(arc);
  const FaultSchedule& faults = network_.faults();
  Time delay = law.delay(flight.draws[for_delay]);
  if (!faults.empty()) delay = faults.stretched(graph_.tail(arc), context.now, delay);
  const Time arrival = flight.departure + delay;

  TraceEvent::Fate fate = flight.lost ? lost : delivered;
  if (fate == delivered && !faults.empty()) {
    if (faults.down(graph_.head(arc)).contains(arrival)) fate = receiver_down;
    if (faults.cut(arc).overlaps(flight.departure, arrival)) fate = cut;
  }
  const bool corrupted = fate == delivered && law.corrupt(flight.draws[for_corruption]);
  if (context.tracing) {
    TraceEvent& event = describe(context, flight, packet);
    event.arrival = Duration(arrival);
    event.fate = fate;
    event.corrupted = corrupted;
  }
  if (fate != delivered) {
    ++context.traffic.dropped;
    return false;
  }
  if (corrupted) {
    ++context.traffic.corrupted;
    const RandomBlock block = draws(arc, flight.number, packet.duplicate ? 3 : 2);
    const std::uint32_t bits = header_bits(packet) + packet.payload.bits();
    garble(packet, static_cast<std::uint32_t>(to_below(join_words(block[0], block[1]), bits)));
  }
  land(context, arc, arrival, std::move(packet));
  return !corrupted;
}

TraceEvent& Wires::describe(Context& context, const Flight& flight, const Packet& packet) const {
  TraceEvent& event = context.record(TraceEvent::Kind::packet, graph_.tail(flight.arc));
  event.round = packet.round;
  event.peer = graph_.head(flight.arc);
  event.label = label_of(packet);
  if (packet.payload) event.payload = input_.protocol.describe(packet.payload);
  event.payload_bits = packet.payload.bits();
  event.bits = header_bits(packet) + event.payload_bits;
  event.retransmission = flight.retransmission;
  event.duplicate = packet.duplicate;
  return event;
}

}  // namespace locus
