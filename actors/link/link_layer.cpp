#include "locus/actors/link/link_layer.hpp"

namespace locus {
namespace {

/// In real time a packet also waits for a thread to be free.
constexpr Time scheduling_allowance = 2'000'000;

}  // namespace

LinkLayer::LinkLayer(const RunInput& input, VertexRange range)
    : input_(input),
      graph_(input.graph()),
      network_(*input.options.network),
      range_(range),
      wires_(input, range),
      start_(network_.link_layer_start()),
      in_order_(network_.links() == LinkMode::fifo),
      in_real_time_(input.options.engine == Engine::actors),
      is_told_(network_.has_host_queues()),
      window_(network_.hosts().queue > 0 ? wide_link_window : link_window),
      least_patience_(in_real_time_ ? scheduling_allowance : 1),
      common_wait_(
          network_.is_steady() && network_.has_one_law() ? 3 * patience(network_.usual_law()) : 0),
      missed_packets_(in_real_time_ && start_ != never ? graph_.arc_count() + graph_.vertex_count()
                                                       : 0) {
  if (start_ == never) return;
  LargeVector<LinkState>(range.arc_count).swap(links_);
  timers_.resize(links_.size() / ports_per_timer + range.size());
  if (input.problem.reach_all) direct_links_.resize(range.size());
  if (!network_.has_rate_limits()) return;
  round_trips_.resize(links_.size());
  direct_round_trips_.resize(direct_links_.size());
}

LinkLayer::DirectLink& LinkLayer::direct_link(Vertex v, Channel channel) {
  return direct_links_[v - range_.first][channel];
}

RoundTrips& LinkLayer::round_trips(Vertex v, Channel channel) {
  return wires_.is_direct(channel) ? direct_round_trips_[v - range_.first][channel]
                                   : round_trips_[channel - range_.first_arc];
}

void LinkLayer::send_reliably(Context& context, Vertex v, Channel channel, Frame&& frame) {
  const bool bypassed = context.now < start_;
  if (bypassed && wires_.transmit(context, v, channel, Packet{frame}).succeeds) return;
  LinkState& state = link(v, channel);
  // It would wait for a place in the window for ever.
  if (state.size() > window_ && wires_.dead_until(v, channel, false, context.now) == never) return;
  Unacknowledged& kept = state.push(std::move(frame));
  if (bypassed) {
    // The first outage catches it in flight.
    kept.due = std::max(start_, context.now + timeout(v, channel, kept, 0, context.now));
    kept.tries = 1;
  }
  if (state.size() > window_) return input_.check_backlog(++backlog_);
  if (!bypassed) send_frame(context, v, channel, state, state.size() - 1);
  arm(context, v, channel, kept.due);
}

bool LinkLayer::accept(Context& context, Vertex v, Channel channel, LinkState& state,
                       Packet& packet) {
  if (is_loss_report(packet)) [[unlikely]] {
    take_loss_report(context, v, channel, state, packet);
    return false;
  }
  const std::uint32_t size_before = state.size();
  if (network_.has_rate_limits()) round_trips(v, channel).note_arrival(packet, context.now);
  state.retire(packet);
  bool deliver = false;
  if (packet.signal != Signal::none) {
    const bool overtook = in_order_ && !state.is_next(packet.sequence);
    const bool is_new = state.note_arrival(packet.sequence);
    deliver = is_new && !overtook;
    if (is_new && overtook) state.hold(packet.sequence, std::move(packet));
    state.acknowledge_by =
        std::min(state.acknowledge_by, context.now + patience(wires_.law(v, channel, context.now)));
  }
  if (size_before > window_ && state.size() < size_before) {
    backlog_ -= size_before - std::max(state.size(), window_);
    arm(context, v, channel, send_due_frames(context, v, channel, state));
  }
  return deliver;
}

Time LinkLayer::send_due_frames(Context& context, Vertex v, Channel channel, LinkState& state) {
  Time next = never;
  for (std::uint32_t place = 0; place < std::min(state.size(), window_); ++place) {
    Unacknowledged& frame = state[place];
    if (frame.due <= context.now && frame.tries > 0) {
      frame.due = worth_retrying_at(v, channel, frame, context.now);
    }
    if (frame.due <= context.now) send_frame(context, v, channel, state, place);
    next = std::min(next, frame.due);
  }
  return next;
}

void LinkLayer::send_frame(Context& context, Vertex v, Channel channel, LinkState& state,
                           std::uint32_t place) {
  Unacknowledged& frame = state[place];
  const bool is_retry = frame.tries > 0;
  const std::uint32_t sequence = state.first_sequence() + place;
  // A copy that arrives is acknowledged anew, with all that has arrived before it.
  const bool had_missed = in_real_time_ && is_retry && missed_packet(v, channel).exchange(false);
  const Wires::Passage passage =
      transmit(context, v, channel, state, {frame.frame(), 0, sequence}, is_retry);
  if (passage.succeeds) frame.arrives = true;
  if (is_told_ && (passage.succeeds || passage.overflowed)) {
    frame.due = passage.succeeds ? never : passage.departure;
    if (frame.tries == 0) frame.tries = 1;
    return;
  }
  if (had_missed && !passage.succeeds) missed_packet(v, channel) = true;
  if (network_.has_rate_limits() && !is_told_) {
    RoundTrips& trips = round_trips(v, channel);
    is_retry ? trips.note_retry(sequence) : trips.note_first_try(sequence, passage.departure);
  }
  frame.due = passage.departure + timeout(v, channel, frame, frame.tries, context.now);
  if (frame.tries < Unacknowledged::most_counted_tries) ++frame.tries;
}

Wires::Passage LinkLayer::transmit(Context& context, Vertex v, Channel channel, LinkState& state,
                                   Packet&& packet, bool retransmission) {
  packet.sequenced = true;
  const bool has_news = state.acknowledge_by != never;
  state.acknowledge_in(packet);
  const Wires::Passage passage =
      wires_.transmit_at_risk(context, v, channel, std::move(packet), retransmission);
  if (passage.succeeds) return passage;
  if (is_told_ && has_news) acknowledge_again(context, v, channel, state, passage);
  if (in_real_time_) {
    const Channel back = wires_.is_direct(channel) ? channel : graph_.reverse(channel);
    missed_packet(peer_on(graph_, channel), back) = true;
  }
  return passage;
}

void LinkLayer::set(Context& context, Vertex v, Channel channel, Timer& timer, Time deadline) {
  const FaultSchedule& faults = network_.faults();
  timer.replaced = std::exchange(timer.set_for, deadline);
  // A crash takes the timers, and a recovery sets them anew.
  if (!faults.empty() && faults.down(v).overlaps(context.now, deadline)) return;
  if (!wires_.is_direct(channel)) channel -= (channel - graph_.first_arc(v)) % ports_per_timer;
  context.emit(deadline, v, Event::Kind::link_timer, channel);
}

void LinkLayer::on_timer(Context& context, const Event& event) {
  Timer& timer = timer_of(event.vertex, event.channel);
  // In real time it can overtake the event that replaced it.
  if (timer.replaced == event.time) timer.replaced = never;
  if (timer.set_for == event.time) serve(context, event.vertex, event.channel);
}

void LinkLayer::recover(Context& context, Vertex v) {
  if (start_ == never) return;
  for (Arc arc = graph_.first_arc(v); arc < graph_.first_arc(v + 1); arc += ports_per_timer) {
    shared_timer(v, arc) = {};
    serve(context, v, arc);
  }
  if (direct_links_.empty()) return;
  for (auto& [channel, direct] : direct_links_[v - range_.first]) {
    direct.timer = {};
    serve(context, v, channel);
  }
}

void LinkLayer::reset(Vertex v, Arc arc) {
  wires_.clear_queue(arc);
  if (start_ == never) return;
  LinkState& state = link(v, arc);
  backlog_ -= std::max(state.size(), window_) - window_;
  std::destroy_at(&state);
  std::construct_at(&state);
  if (network_.has_rate_limits()) round_trips(v, arc) = {};
}

void LinkLayer::serve(Context& context, Vertex v, Channel first) {
  Time next = never;
  const Channel last = wires_.is_direct(first)
                           ? first + 1
                           : std::min(first + ports_per_timer, graph_.first_arc(v + 1));
  for (Channel channel = first; channel < last; ++channel) {
    LinkState& state = link(v, channel);
    const Time due = state.earliest_due();
    next = std::min(next, due > context.now ? due : send_due_frames(context, v, channel, state));
    // Also one that could wait longer goes now, which saves it a timer of its own. One that
    // waits for room in a queue does not.
    if (state.acknowledge_by != never &&
        (!is_told_ ||
         state.acknowledge_by <= context.now + patience(wires_.law(v, channel, context.now)))) {
      // Acknowledgements do not pile up in a queue: one that leaves later says more.
      state.acknowledge_by = wires_.free_at(v, channel);
      if (state.acknowledge_by <= context.now)
        transmit(context, v, channel, state, Packet(), false);
    }
    next = std::min(next, state.acknowledge_by);
  }
  Timer& timer = timer_of(v, first);
  timer = {.set_for = timer.replaced};
  if (next < timer.set_for) set(context, v, first, timer, next);
}

void LinkLayer::list_tickets(Time now, Vertex v, Channel channel, std::vector<Ticket>& tickets) {
  const Vertex peer = peer_on(graph_, channel);
  const bool direct = wires_.is_direct(channel);
  if (now < start_) tickets.push_back({peer, wires_.next_number(v, channel), direct, false});
  if (start_ == never) return;
  const LinkState& state = link(v, channel);
  tickets.push_back({peer, state.first_sequence() + state.size(), direct, true});
}

}  // namespace locus
