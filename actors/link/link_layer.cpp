#include "locus/actors/link/link_layer.hpp"

namespace locus {
namespace {

/// Loss here is not congestion, so the wait doubles only on every second try, and five times at
/// most.
constexpr std::uint8_t most_counted_tries = 11;

/// In real time a packet also waits for a thread to be free.
constexpr Time scheduling_allowance = 2'000'000;

}  // namespace

LinkLayer::LinkLayer(const RunInput& input, Vertex first, Vertex last)
    : input_(input),
      graph_(input.graph()),
      network_(*input.options.network),
      wires_(input, first, last),
      start_(network_.link_layer_start()),
      in_order_(network_.links() == LinkMode::fifo),
      least_patience_(input.options.engine == Engine::actors ? scheduling_allowance : 1),
      first_(first),
      first_arc_(graph_.first_arc(first)) {
  if (start_ == never) return;
  links_.resize(graph_.first_arc(last) - first_arc_);
  timers_.resize(links_.size() / ports_per_timer + (last - first));
}

void LinkLayer::send_reliably(Context& context, Vertex v, Arc arc, Frame&& frame) {
  const bool bypassed = context.now < start_;
  if (bypassed && wires_.transmit(context, arc, Packet{frame}).succeeds) return;

  LinkState& state = link(arc);
  Unacknowledged& kept = state.push(std::move(frame));
  if (bypassed) {
    // The first outage catches it in flight.
    kept.tries = 1;
    kept.due = std::max(start_, context.now + timeout(v, arc, context.now));
  }
  if (state.size() > link_window) return input_.check_backlog(++backlog_);
  if (!bypassed) send_frame(context, v, arc, state.size() - 1);
  arm(context, v, arc, kept.due);
}

bool LinkLayer::accept(Context& context, Vertex v, Arc arc, Packet& packet) {
  LinkState& state = link(arc);
  const std::uint32_t size_before = state.size();
  state.retire(packet);

  bool deliver = false;
  if (packet.signal != Signal::none) {
    const bool overtook = in_order_ && !state.is_next(packet.sequence);
    const bool is_new = state.note_arrival(packet.sequence);
    deliver = is_new && !overtook;
    if (is_new && overtook) state.hold(packet.sequence, std::move(packet));
    state.acknowledge_by = std::min(state.acknowledge_by, context.now + patience(arc));
  }
  if (size_before > link_window && state.size() < size_before) {
    backlog_ -= size_before - std::max(state.size(), link_window);
    arm(context, v, arc, send_due_frames(context, v, arc));
  }
  return deliver;
}

Time LinkLayer::send_due_frames(Context& context, Vertex v, Arc arc) {
  LinkState& state = link(arc);
  Time next = never;
  for (std::uint32_t place = 0; place < std::min(state.size(), link_window); ++place) {
    if (state[place].due <= context.now) send_frame(context, v, arc, place);
    next = std::min(next, state[place].due);
  }
  return next;
}

void LinkLayer::send_frame(Context& context, Vertex v, Arc arc, std::uint32_t place) {
  LinkState& state = link(arc);
  Unacknowledged& frame = state[place];
  // A try that can change nothing is left out, so that a blocked run runs out of events.
  if (frame.tries > 0 &&
      (wires_.dead_for_good(arc, context.now) ||
       (frame.arrives && wires_.dead_for_good(wires_.reverse(arc), context.now)))) {
    frame.due = never;
    return;
  }
  Packet packet{frame};
  packet.sequence = state.first_sequence() + place;
  const Wires::Passage passage = transmit(context, arc, std::move(packet), frame.tries > 0);
  if (passage.succeeds) frame.arrives = true;
  const Time wait = std::min(timeout(v, arc, context.now), time_horizon >> 5U);
  frame.due = passage.departure + (wait << (frame.tries / 2U));
  if (frame.tries < most_counted_tries) ++frame.tries;
}

Wires::Passage LinkLayer::transmit(Context& context, Arc arc, Packet&& packet,
                                   bool retransmission) {
  packet.sequenced = true;
  link(arc).acknowledge_in(packet);
  return wires_.transmit(context, arc, std::move(packet), retransmission);
}

Time LinkLayer::timeout(Vertex v, Arc arc, Time now) const {
  const Arc back = wires_.reverse(arc);
  Time wait = patience(arc);
  if (!network_.faults().empty()) wait = network_.faults().stretched(v, now, wait);
  // The acknowledgement waits for a ride, and then travels.
  wait += 2 * patience(back);
  if (network_.has_rate_limits()) {
    wait += network_.law(back).transmission(header_bits(Packet{{.sequenced = true}}));
  }
  return wait;
}

void LinkLayer::set(Context& context, Vertex v, Arc first, Timer& timer, Time deadline) {
  const FaultSchedule& faults = network_.faults();
  timer.replaced = std::exchange(timer.set_for, deadline);
  // A crash takes the timers, and a recovery sets them anew.
  if (!faults.empty() && faults.down(v).overlaps(context.now, deadline)) return;
  context.emit(deadline, v, Event::Kind::link_timer, first);
}

void LinkLayer::on_timer(Context& context, const Event& event) {
  Timer& timer = timer_of(event.vertex, event.arc - graph_.first_arc(event.vertex));
  // In real time it can overtake the event that replaced it.
  if (timer.replaced == event.time) timer.replaced = never;
  if (timer.set_for == event.time) serve_ports(context, event.vertex, event.arc);
}

void LinkLayer::recover(Context& context, Vertex v) {
  for (Port port = 0; start_ != never && port < graph_.degree(v); port += ports_per_timer) {
    timer_of(v, port) = {};
    serve_ports(context, v, graph_.first_arc(v) + port);
  }
}

void LinkLayer::serve_ports(Context& context, Vertex v, Arc first) {
  Time next = never;
  const Arc last = std::min(first + ports_per_timer, graph_.first_arc(v + 1));
  for (Arc arc = first; arc < last; ++arc) {
    LinkState& state = link(arc);
    const Time due = state.earliest_due();
    next = std::min(next, due > context.now ? due : send_due_frames(context, v, arc));
    // Also one that could wait longer goes now, which saves it a timer of its own.
    if (state.acknowledge_by != never) {
      // Acknowledgements do not pile up in a queue: one that leaves later says more.
      state.acknowledge_by = wires_.free_at(arc);
      if (state.acknowledge_by <= context.now) transmit(context, arc, Packet(), false);
    }
    next = std::min(next, state.acknowledge_by);
  }
  Timer& timer = timer_of(v, first - graph_.first_arc(v));
  timer = {.set_for = timer.replaced};
  if (next < timer.set_for) set(context, v, first, timer, next);
}

bool LinkLayer::has_undelivered(Arc arc) const {
  for (std::uint32_t place = 0; start_ != never && place < link(arc).size(); ++place) {
    if (!link(arc)[place].arrives) return true;
  }
  return false;
}

}  // namespace locus
