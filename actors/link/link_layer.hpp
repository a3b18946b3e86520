#pragma once

#include <atomic>

#include "locus/actors/link/link_state.hpp"
#include "locus/actors/network/wires.hpp"

namespace locus {

/// Delivers each frame once and intact, over wires that may do neither, for a range of vertices.
/// It is selective repeat, with acknowledgements that wait a little for a frame to ride on.
class LinkLayer {
 public:
  LinkLayer(const RunInput& input, Vertex first, Vertex last);

  [[gnu::always_inline]] void send(Context& context, Vertex v, Arc arc, Frame&& frame) {
    if (start_ == never) {
      wires_.transmit(context, arc, Packet{std::move(frame)});
    } else {
      send_reliably(context, v, arc, std::move(frame));
    }
  }

  /// Calls `deliver(Frame&)` for each frame that the packet makes available.
  template <class Deliver>
  [[gnu::always_inline]] void receive(Context& context, Vertex v, Arc arc, Packet& packet,
                                      const Deliver& deliver) {
    if (packet.garbled && !decode_garbled(packet)) return;
    if (!packet.sequenced) return deliver(packet);
    if (accept(context, v, arc, packet)) deliver(packet);
    if (in_order_) {
      while (auto frame = link(arc).take_held()) deliver(*frame);
    }
    // By now the vertex may have answered, and so have acknowledged.
    arm(context, v, arc, link(arc).acknowledge_by);
  }

  /// Starts loading what an event will need: its own link, or all if the vertex is likely to use
  /// them. Unless it is inlined, GCC drops the call as idle.
  [[gnu::always_inline]] void prefetch(const Event& event, bool uses_all) {
    if (event.kind != Event::Kind::packet && event.kind != Event::Kind::link_timer) return;
    if (start_ == never) return wires_.prefetch(event.arc);
    __builtin_prefetch(&timer_of(event.vertex, event.arc - graph_.first_arc(event.vertex)));
    if (!uses_all) return prefetch_items(&link(event.arc), 1);
    const Port degree = graph_.degree(event.vertex);
    const Arc from = degree <= ports_per_timer ? graph_.first_arc(event.vertex) : event.arc;
    wires_.prefetch(from);
    prefetch_items(&link(from), degree <= ports_per_timer ? degree : 1);
  }

  void on_timer(Context& context, const Event& event);
  /// Sets the timers that a crash took.
  void recover(Context& context, Vertex v);

  /// Whether a further frame would have to wait for earlier ones.
  bool congested(Arc arc) const { return start_ != never && link(arc).size() >= link_window; }
  /// Whether the arc has a frame that has not reached the other end, and is not on its way there.
  bool has_undelivered(Arc arc) const;

 private:
  /// This many ports share a timer: few timers on sparse graphs, and short scans on dense ones.
  static constexpr Port ports_per_timer = 8;

  struct Timer {
    Time set_for = never;
    /// An event cannot be cancelled, so that of a setting which was brought forward is used again.
    Time replaced = never;
  };

  LinkState& link(Arc arc) { return links_[arc - first_arc_]; }
  const LinkState& link(Arc arc) const { return links_[arc - first_arc_]; }
  Timer& timer_of(Vertex v, Port port) {
    return timers_[(graph_.first_arc(v) - first_arc_) / ports_per_timer + (v - first_) +
                   port / ports_per_timer];
  }

  void send_reliably(Context& context, Vertex v, Arc arc, Frame&& frame);
  /// Takes in the link header. Returns whether the packet's frame is to be delivered now.
  bool accept(Context& context, Vertex v, Arc arc, Packet& packet);
  /// Sends the frames that are due, and returns when the next will be.
  Time send_due_frames(Context& context, Vertex v, Arc arc);
  void send_frame(Context& context, Vertex v, Arc arc, std::uint32_t place);
  [[gnu::always_inline]] inline Wires::Passage transmit(Context& context, Arc arc, Packet&& packet,
                                                        bool retransmission);
  void serve_ports(Context& context, Vertex v, Arc first);
  [[gnu::always_inline]] void arm(Context& context, Vertex v, Arc arc, Time deadline) {
    const Port port = arc - graph_.first_arc(v);
    Timer& timer = timer_of(v, port);
    if (deadline < timer.set_for) set(context, v, arc - port % ports_per_timer, timer, deadline);
  }
  void set(Context& context, Vertex v, Arc first, Timer& timer, Time deadline);

  Time patience(Arc arc) const { return std::max(network_.law(arc).patience, least_patience_); }
  /// How long after its departure a frame's acknowledgement is overdue.
  Time timeout(Vertex v, Arc arc, Time now) const;

  const RunInput& input_;
  const Graph& graph_;
  const Network& network_;
  Wires wires_;
  Time start_;
  bool in_order_;
  Time least_patience_;
  Vertex first_;
  Arc first_arc_;
  LargeVector<LinkState> links_;
  LargeVector<Timer> timers_;
  /// The frames that wait for a place in a window.
  std::atomic<std::uint64_t> backlog_ = 0;
};

}  // namespace locus
