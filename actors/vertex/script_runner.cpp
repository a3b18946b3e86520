#include "locus/actors/vertex/script_runner.hpp"

#include <algorithm>

#include "locus/actors/network/wires.hpp"

namespace locus {

ScriptRunner::ScriptRunner(const RunInput& input)
    : input_(input),
      network_(*input.options.network),
      script_(network_.script()),
      messages_(script_.messages),
      timers_(script_.timers),
      carried_(script_.messages.empty() ? 0 : input.graph().vertex_count()) {}

bool ScriptRunner::carry(Context& context, Vertex v, Channel channel, const Frame& frame,
                         std::size_t step) {
  const Graph& graph = input_.graph();
  const Vertex peer = peer_on(graph, channel);
  const Cue* cue = messages_.first(context.now, {v, peer},
                                   [&] { return input_.protocol.describe(frame.payload); });
  if (cue == nullptr) return false;

  // The wires number their packets from 0.
  constexpr std::uint32_t first_number = 1U << 31U;
  Packet packet{frame};
  packet.sequence = first_number + carried_[v]++;
  if (cue->lie) packet.payload = *cue->lie;
  const bool direct = is_direct(graph, channel);
  if (context.tracing)
    context.trace[step].tickets.push_back({peer, packet.sequence, direct, false});

  const std::optional<Arc> arc = graph.find_arc(v, peer);
  const LinkLaw law = arc ? network_.law(*arc, context.now) : network_.distant_law(v, peer);
  const Time soonest = context.now + law.shortest;
  const Time arrival = std::max(soonest, cue->at.value_or(context.now + law.mean + cue->hold));
  ++context.traffic.sent;
  context.traffic.control_bits += header_bits(packet);
  launch(context, v, channel, packet, arrival, cue->drop);
  if (cue->again) {
    ++context.traffic.duplicated;
    packet.duplicate = true;
    launch(context, v, channel, packet, std::max(arrival, *cue->again), false);
  }
  return true;
}

void ScriptRunner::launch(Context& context, Vertex v, Channel channel, Packet copy, Time arrival,
                          bool is_dropped) const {
  using enum TraceEvent::Fate;
  const Graph& graph = input_.graph();
  const FaultSchedule& faults = network_.faults();
  const Vertex peer = peer_on(graph, channel);
  const bool direct = is_direct(graph, channel);
  TraceEvent::Fate fate = is_dropped ? lost : delivered;
  // A reliable link would go on trying until the receiver is back.
  const Time back = faults.down(peer).next_gap_from(arrival);
  if (back == never || (back != arrival && network_.links() == LinkMode::raw)) {
    fate = receiver_down;
  } else {
    arrival = back;
  }
  if (!direct && faults.missing(channel).overlaps(context.now, arrival)) fate = cut;

  if (context.tracing) record_packet(context, input_, v, channel, copy, {arrival, fate});
  if (fate != delivered) {
    ++context.traffic.dropped;
    return;
  }
  context.emit(arrival, peer, Event::Kind::packet,
               direct ? direct_channel(graph, v) : graph.reverse(channel), std::move(copy));
}

Time ScriptRunner::length_of(Time now, Vertex v, const Message& timer, Time usual) {
  const Cue* cue =
      timers_.first(now, {v, v}, [&] { return input_.protocol.describe_timer(timer); });
  if (cue == nullptr) return usual;
  return cue->at ? *cue->at - now : usual + cue->hold;
}

}  // namespace locus
