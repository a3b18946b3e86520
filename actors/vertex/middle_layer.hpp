#pragma once

#include <fmt/core.h>
#include <functional>
#include <string>

#include "locus/actors/link/link_layer.hpp"
#include "locus/actors/vertex/processes.hpp"

namespace locus {

/// What stands between the protocol and the link layer. A middle layer extends this, defines
///
///   void on_start(Context&, Vertex);
///   void on_frame(Context&, Vertex, Channel, Packet&);
///   std::string waits_for(Vertex) const;   what a vertex that is up lacks; empty if nothing
///
/// and hides those of the functions below that it has more to say about. None is virtual, since
/// StackOf knows the type.
class MiddleLayer {
 public:
  MiddleLayer(const RunInput& input, VertexRange range, Processes& processes, LinkLayer& links)
      : input_(input),
        graph_(input.graph()),
        network_(*input.options.network),
        range_(range),
        processes_(processes),
        links_(links) {}

  /// Starts loading the state that an event will need.
  [[gnu::always_inline]] void prefetch(const Event& event) {
    links_.prefetch(event, true);
    processes_.programs().honest().prefetch(event.vertex);
  }
  /// Called first for each event of a vertex that has started. Returns whether to handle it.
  static bool admit(Context& /*context*/, const Event& /*event*/) { return true; }
  /// A busy vertex gets to it later than it `rang`.
  void on_timer(Context& /*context*/, Vertex /*v*/, Time /*rang*/) {}
  void on_recovery(Context& /*context*/, Vertex /*v*/) {}
  /// Sends a frame whose turn is over.
  void release(Context& context, Vertex v, HeldFrame& held) {
    links_.send(context, v, held.channel, std::move(held.frame));
  }
  /// Whether a vertex that is down for good, and has not halted, leaves the run unfinished.
  static bool misses_crashed_vertices() { return true; }

 protected:
  bool running(Vertex v) const { return processes_.running(v); }
  std::uint32_t& round_of(Vertex v) { return processes_.progress(v).round; }
  std::uint32_t round_of(Vertex v) const { return processes_.progress(v).round; }

  bool is_prompt(Vertex v) const { return processes_.progress(v).is_prompt; }
  /// Sends the frame when the vertex's turn is over.
  [[gnu::always_inline]] void send(Context& context, Vertex v, Channel channel, Frame&& frame) {
    if (!is_prompt(v)) return send_later(context, v, channel, std::move(frame));
    links_.send(context, v, channel, std::move(frame));
  }
  [[gnu::noinline]] void send_later(Context& context, Vertex v, Channel channel, Frame&& frame);

  /// Emits a `timer` event and returns its time, or `never` if a crash will come first.
  Time wake_after(Context& context, Vertex v, Time delay) const;
  /// The neighbours behind those arcs of `v` that `chosen` accepts, in words.
  std::string neighbours_where(Vertex v, const std::function<bool(Arc)>& chosen) const;

  const RunInput& input_;
  const Graph& graph_;
  const Network& network_;
  const VertexRange range_;
  Processes& processes_;
  LinkLayer& links_;
};

}  // namespace locus
