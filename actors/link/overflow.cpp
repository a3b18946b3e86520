#include <algorithm>

#include "locus/actors/link/link_layer.hpp"

namespace locus {
namespace {

// The `early` of a report: a bare acknowledgement was lost, or the frame `sequence`.
constexpr std::uint16_t lost_acknowledgement = 1;
constexpr std::uint16_t lost_frame = 3;

}  // namespace

bool LinkLayer::clears_downlink(Context& context, Event& event) {
  const Vertex v = event.vertex;
  const Vertex sender = peer_on(graph_, event.channel);
  Packet& packet = event.packet;
  if (!is_told_ || sender == v || is_loss_report(packet)) return true;
  const std::uint32_t bits = packet.payload.bits() + (packet.garbled ? 0 : header_bits(packet));
  // Nobody would make up for a message that a script has carried past the link layer.
  const bool may_lose = packet.sequenced || network_.links() == LinkMode::raw;
  const Queues::Wait wait =
      wires_.host_queues()->pass(Resource::downlink, v, bits, event.time, may_lose);
  if (wait.overflows) {
    ++context.traffic.overflowed;
    if (context.tracing) {
      TraceEvent& traced = context.record(TraceEvent::Kind::overflow, v);
      traced.peer = sender;
      traced.round = packet.round;
      if (packet.payload && !packet.garbled)
        traced.payload = input_.protocol.describe(packet.payload);
    }
    // The sender of a garbled packet has counted it as lost already.
    if (packet.sequenced && !packet.garbled) report_loss(context, event, wait.until);
  } else if (wait.until <= context.now) {
    return true;
  } else if (const Time done = network_.faults().down(v).next_gap_from(wait.until);
             done != never &&
             (wires_.is_direct(event.channel) ||
              !network_.faults().missing(event.channel).overlaps(event.time, done))) {
    context.emit(done, v, Event::Kind::download, event.channel, std::move(packet));
    return false;
  }
  --context.traffic.delivered;
  ++context.traffic.dropped;
  return false;
}

// A report is a control packet that takes no room and is never lost. It comes when the queue has
// room, so that many senders do not try again at once.
void LinkLayer::report_loss(Context& context, const Event& lost, Time room) {
  const Vertex v = lost.vertex;
  const Channel channel = lost.channel;
  const Vertex sender = peer_on(graph_, channel);
  const bool direct = wires_.is_direct(channel);
  const Time soonest = context.now + wires_.law(v, channel, context.now).mean;
  const Time arrival = network_.faults().down(sender).next_gap_from(std::max(soonest, room));
  if (arrival == never ||
      (!direct && network_.faults().missing(channel).overlaps(lost.time, arrival)))
    return;
  Packet report{{.sequenced = true},
                lost.packet.signal == Signal::none ? lost_acknowledgement : lost_frame,
                lost.packet.sequence};
  Wires::count(context.traffic, report, false);
  if (context.tracing) record_packet(context, input_, v, channel, report, {arrival});
  context.emit(arrival, sender, Event::Kind::packet,
               direct ? direct_channel(graph_, v) : graph_.reverse(channel), std::move(report));
}

void LinkLayer::take_loss_report(Context& context, Vertex v, Channel channel, LinkState& state,
                                 const Packet& report) {
  // Every packet has an acknowledgement.
  state.acknowledge_by = std::min(state.acknowledge_by, context.now);
  const std::uint32_t place = report.sequence - state.first_sequence();
  if (report.early != lost_frame || place >= std::min(state.size(), window_)) return;
  if (Unacknowledged& frame = state[place]; !frame.acknowledged) {
    frame.arrives = false;
    frame.due = context.now;
    arm(context, v, channel, send_due_frames(context, v, channel, state));
  }
}

// The other end will not ask for it by sending its frames again.
void LinkLayer::acknowledge_again(Context& context, Vertex v, Channel channel, LinkState& state,
                                  const Wires::Passage& lost) {
  const Time wait = lost.overflowed ? 0 : 3 * patience(wires_.law(v, channel, context.now));
  state.acknowledge_by =
      std::max(lost.departure + wait, wires_.dead_until(v, channel, false, context.now));
  arm(context, v, channel, state.acknowledge_by);
}

}  // namespace locus
