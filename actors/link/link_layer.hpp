#pragma once

#include <atomic>
#include <map>

#include "locus/actors/link/link_state.hpp"
#include "locus/actors/link/round_trips.hpp"
#include "locus/actors/network/wires.hpp"

namespace locus {

/// Delivers each frame once and intact, over wires that may do neither, for a range of vertices.
/// It is selective repeat, with acknowledgements that wait a little for a frame to ride on.
///
/// Behind the queues of hosts no timer can tell a loss from a wait, and each needless try makes the
/// wait longer. So there a sender is told of its losses, and sends just those again.
class LinkLayer {
 public:
  LinkLayer(const RunInput& input, VertexRange range);

  [[gnu::always_inline]] void send(Context& context, Vertex v, Channel channel, Frame&& frame) {
    if (start_ == never) {
      wires_.transmit(context, v, channel, Packet{std::move(frame)});
    } else {
      send_reliably(context, v, channel, std::move(frame));
    }
  }

  /// Calls `deliver(Packet&)` for each frame that the packet makes available.
  template <class Deliver>
  [[gnu::always_inline]] void receive(Context& context, Vertex v, Channel channel, Packet& packet,
                                      const Deliver& deliver) {
    if (packet.garbled && !decode_garbled(packet)) return;
    if (!packet.sequenced) return deliver(packet);
    LinkState& state = link(v, channel);
    if (accept(context, v, channel, state, packet)) deliver(packet);
    if (in_order_) {
      while (auto held = state.take_held()) deliver(*held);
    }
    // By now the vertex may have answered, and so have acknowledged.
    arm(context, v, channel, state.acknowledge_by);
  }

  /// Starts loading what an event will need: its own link, or all if the vertex is likely to use
  /// them. Unless it is inlined, GCC drops the call as idle.
  [[gnu::always_inline]] void prefetch(const Event& event, bool uses_all) {
    if (event.kind != Event::Kind::packet && event.kind != Event::Kind::link_timer) return;
    const Arc arc = event.channel;
    if (wires_.is_direct(arc)) return;
    if (start_ == never) return wires_.prefetch(arc);
    __builtin_prefetch(&shared_timer(event.vertex, arc));
    if (!uses_all) return __builtin_prefetch(&links_[arc - range_.first_arc]);
    const Port degree = graph_.degree(event.vertex);
    const Arc from = degree <= ports_per_timer ? graph_.first_arc(event.vertex) : arc;
    wires_.prefetch(from);
    prefetch_items(&links_[from - range_.first_arc], degree <= ports_per_timer ? degree : 1);
  }

  /// Puts a packet that arrives into the vertex's downlink. Returns whether it has passed already;
  /// if not, it is lost, or comes back as a `download`.
  bool clears_downlink(Context& context, Event& event);
  void add_to(Load& load) const {
    if (is_told_) wires_.host_queues()->add_to(load);
  }

  void on_timer(Context& context, const Event& event);
  /// Sets the timers that a crash took.
  void recover(Context& context, Vertex v);
  /// Forgets all about a link that has gone. Its other end must do the same.
  void reset(Vertex v, Arc arc);

  /// Whether so many frames are under way that a further one would only be late.
  bool congested(Vertex v, Channel channel) {
    return start_ != never && link(v, channel).size() >= link_window;
  }
  /// For traces: appends those under which the channel's next frame may arrive.
  void list_tickets(Time now, Vertex v, Channel channel, std::vector<Ticket>& tickets);

 private:
  /// This many ports share a timer: few timers on sparse graphs, and short scans on dense ones.
  static constexpr Port ports_per_timer = 8;

  struct Timer {
    Time set_for = never;
    /// An event cannot be cancelled, so that of a setting which was brought forward is used again.
    Time replaced = never;
  };
  struct DirectLink {
    LinkState state;
    Timer timer;
  };

  LinkState& link(Vertex v, Channel channel) {
    return wires_.is_direct(channel) ? direct_link(v, channel).state
                                     : links_[channel - range_.first_arc];
  }
  DirectLink& direct_link(Vertex v, Channel channel);
  /// Only where some channel has a rate.
  RoundTrips& round_trips(Vertex v, Channel channel);
  Timer& shared_timer(Vertex v, Arc arc) {
    const Arc first = graph_.first_arc(v);
    return timers_[(first - range_.first_arc) / ports_per_timer + (v - range_.first) +
                   (arc - first) / ports_per_timer];
  }
  Timer& timer_of(Vertex v, Channel channel) {
    return wires_.is_direct(channel) ? direct_link(v, channel).timer : shared_timer(v, channel);
  }

  void send_reliably(Context& context, Vertex v, Channel channel, Frame&& frame);
  /// Takes in the link header. Returns whether the packet's frame is to be delivered now.
  bool accept(Context& context, Vertex v, Channel channel, LinkState& state, Packet& packet);
  /// Sends the frames that are due, and returns when the next will be.
  Time send_due_frames(Context& context, Vertex v, Channel channel, LinkState& state);
  void send_frame(Context& context, Vertex v, Channel channel, LinkState& state,
                  std::uint32_t place);
  [[gnu::always_inline]] inline Wires::Passage transmit(Context& context, Vertex v, Channel channel,
                                                        LinkState& state, Packet&& packet,
                                                        bool retransmission);
  /// Serves the channels that share a timer, from the first of them.
  void serve(Context& context, Vertex v, Channel first);
  [[gnu::always_inline]] void arm(Context& context, Vertex v, Channel channel, Time deadline) {
    Timer& timer = timer_of(v, channel);
    if (deadline < timer.set_for) set(context, v, channel, timer, deadline);
  }
  void set(Context& context, Vertex v, Channel channel, Timer& timer, Time deadline);

  // Losses that the sender is told of, in overflow.cpp.
  /// No acknowledgement has this bit, which would stand for the first frame that has not arrived.
  static bool is_loss_report(const Packet& packet) { return (packet.early & 1U) != 0; }
  void report_loss(Context& context, const Event& lost, Time room);
  void take_loss_report(Context& context, Vertex v, Channel channel, LinkState& state,
                        const Packet& report);
  void acknowledge_again(Context& context, Vertex v, Channel channel, LinkState& state,
                         const Wires::Passage& lost);

  // When to send again, in retransmission.cpp.
  Time patience(const LinkLaw& law) const { return std::max(law.patience, least_patience_); }
  /// How long after its departure a frame's acknowledgement is overdue.
  [[gnu::always_inline]] Time timeout(Vertex v, Channel channel, const Unacknowledged& frame,
                                      unsigned failures, Time now) {
    if (common_wait_ > 0 && !wires_.is_direct(channel)) return backed_off(common_wait_, failures);
    return own_timeout(v, channel, frame, failures, now);
  }
  Time own_timeout(Vertex v, Channel channel, const Unacknowledged& frame, unsigned failures,
                   Time now);
  /// Loss here is not congestion, so the wait doubles only on every second try.
  static Time backed_off(Time wait, unsigned failures) {
    constexpr unsigned most_doublings = 5;
    return std::min(wait, time_horizon >> most_doublings) << std::min(failures / 2, most_doublings);
  }
  /// For a frame that is overdue: `now`, or a later time if sending it sooner would be idle.
  Time worth_retrying_at(Vertex v, Channel channel, const Unacknowledged& frame, Time now);
  std::atomic<bool>& missed_packet(Vertex v, Channel channel) {
    return missed_packets_[wires_.is_direct(channel) ? direct_channel(graph_, v) : channel];
  }

  const RunInput& input_;
  const Graph& graph_;
  const Network& network_;
  VertexRange range_;
  Wires wires_;
  Time start_;
  bool in_order_;
  bool in_real_time_;
  bool is_told_;
  std::uint32_t window_;
  Time least_patience_;
  /// The first wait for an acknowledgement, if it is always the same on every link. Else 0.
  Time common_wait_;
  LargeVector<LinkState> links_;
  LargeVector<Timer> timers_;
  std::vector<RoundTrips> round_trips_;
  /// By vertex, for the direct channels that it has used.
  std::vector<std::map<Channel, DirectLink>> direct_links_;
  std::vector<std::map<Channel, RoundTrips>> direct_round_trips_;
  /// In real time: whether a packet that was meant for this end of a channel has been lost.
  std::vector<std::atomic<bool>> missed_packets_;
  /// The frames that wait for a place in a window.
  std::atomic<std::uint64_t> backlog_ = 0;
};

}  // namespace locus
