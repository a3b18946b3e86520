#pragma once

#include <algorithm>

#include "locus/actors/vertex/middle_layer.hpp"
#include "locus/actors/vertex/outages.hpp"
#include "locus/actors/vertex/stack.hpp"

namespace locus {

/// Puts a MiddleLayer between the protocol and the link layer, and hands each event to its layer.
template <class Middle>
class StackOf final : public Stack {
 public:
  StackOf(const RunInput& input, VertexRange range, const Monitor& monitor)
      : input_(input),
        faults_(input.options.network->faults()),
        range_(range),
        processes_(input, range, monitor),
        links_(input, range),
        middle_(input, range, processes_, links_) {}

  void handle(Context& context, Event& event) override { dispatch(context, event); }

  std::size_t handle_until(Context& context, std::span<Event> events, Time horizon) override {
    constexpr std::size_t lookahead = 12;
    constexpr std::size_t most_emitted = 512;
    std::size_t done = 0;
    for (std::size_t i = 1; i < std::min(lookahead, events.size()); ++i)
      middle_.prefetch(events[i]);
    do {
      if (done + lookahead < events.size()) middle_.prefetch(events[done + lookahead]);
      context.now = events[done].time;
      dispatch(context, events[done]);
    } while (++done < events.size() && context.earliest_timer >= horizon &&
             context.emitted.size() < most_emitted);
    return done;
  }

  RunFailure explain(const ProtocolFailure& failure) const override {
    const Vertex v = failure.vertex;
    return input_.explain(failure, range_.contains(v) ? processes_.progress(v).round : 0);
  }

  Leftovers leftovers() const override {
    Leftovers left;
    for (Vertex v = range_.first; v < range_.last; ++v) {
      const Phase phase = processes_.progress(v).phase;
      if (processes_.programs().is_hostile(v) || phase == Phase::halted) continue;
      if (phase == Phase::at_limit) {
        ++left.at_limit;
      } else if (faults_.down(v).lasts_for_good_from(never)) {
        if (middle_.misses_crashed_vertices()) left.blocked.push_back({v, "has crashed for good"});
      } else if (const std::string lack = middle_.waits_for(v); !lack.empty()) {
        left.blocked.push_back({v, lack + processes_.programs().where_it_waits(v)});
      }
    }
    return left;
  }

  void collect(std::vector<Output>& outputs) override { processes_.programs().collect(outputs); }

 private:
  using Phase = Processes::Phase;

  [[gnu::always_inline]] void dispatch(Context& context, Event& event) {
    if (event.kind != Event::Kind::packet) return dispatch_own(context, event);
    const Vertex v = event.vertex;
    const Channel channel = event.channel;
    ++context.traffic.delivered;
    // In real time a neighbour's first packet can overtake the start.
    if (processes_.progress(v).phase == Phase::unstarted) begin(context, v);
    if (!middle_.admit(context, event)) return;
    links_.receive(context, v, channel, event.packet,
                   [&](Packet& frame) __attribute__((always_inline)) {
                     middle_.on_frame(context, v, channel, frame);
                   });
  }

  [[gnu::noinline]] void dispatch_own(Context& context, Event& event) {
    const Vertex v = event.vertex;
    const bool has_started = processes_.progress(v).phase != Phase::unstarted;
    if (event.kind == Event::Kind::start) {
      schedule_outages(context, faults_.at(v), v);
      if (!has_started && !faults_.down(v).contains(0)) begin(context, v);
      return;
    }
    if (event.kind == Event::Kind::crash || event.kind == Event::Kind::recovery) {
      record_outage(context, faults_.at(v), event);
      if (event.kind == Event::Kind::crash) return;
      if (!has_started) return begin(context, v);
    }
    if (!middle_.admit(context, event)) return;
    if (event.kind == Event::Kind::link_timer) return links_.on_timer(context, event);
    if (event.kind == Event::Kind::recovery) {
      links_.recover(context, v);
      middle_.on_recovery(context, v);
    } else if (event.kind == Event::Kind::timer && processes_.running(v)) {
      middle_.on_timer(context, v);
    }
  }

  [[gnu::noinline]] void begin(Context& context, Vertex v) {
    processes_.progress(v).phase = Phase::running;
    middle_.on_start(context, v);
  }

  const RunInput& input_;
  const FaultSchedule& faults_;
  VertexRange range_;
  Processes processes_;
  LinkLayer links_;
  Middle middle_;
};

}  // namespace locus
