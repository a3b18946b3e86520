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
        hosts_(input.options.network->hosts()),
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

  void prefetch(std::span<const Event> events) override {
    for (const Event& event : events) middle_.prefetch(event);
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
    links_.add_to(left.load);
    processes_.processors().add_to(left.load);
    return left;
  }

  void collect(std::vector<Output>& outputs) override { processes_.programs().collect(outputs); }

 private:
  using Phase = Processes::Phase;

  [[gnu::always_inline]] void dispatch(Context& context, Event& event) {
    if (event.kind != Event::Kind::packet) return dispatch_own(context, event);
    ++context.traffic.delivered;
    if (processes_.progress(event.vertex).is_open || lets_in(context, event))
      receive(context, event);
  }

  [[gnu::noinline]] bool lets_in(Context& context, Event& packet) {
    // In real time a neighbour's first packet can overtake the start.
    if (processes_.progress(packet.vertex).phase == Phase::unstarted) begin(context, packet.vertex);
    return links_.clears_downlink(context, packet);
  }

  [[gnu::always_inline]] void receive(Context& context, Event& event) {
    const Vertex v = event.vertex;
    const Channel channel = event.channel;
    if (!middle_.admit(context, event)) return;
    links_.receive(context, v, channel, event.packet,
                   [&](Packet& frame) __attribute__((always_inline)) {
                     if (!processes_.progress(v).is_prompt) [[unlikely]]
                       return queue_up(context, event, frame);
                     middle_.on_frame(context, v, channel, frame);
                   });
  }

  [[gnu::noinline]] void queue_up(Context& context, const Event& event, Packet& frame) {
    processes_.processors().enqueue(
        context, Event{event.time, event.vertex, event.channel, event.kind, std::move(frame)});
    work(context, event);
  }

  /// Gives a vertex whose turns take time those that it can take by now.
  void work(Context& context, const Event& cause) {
    const Vertex v = cause.vertex;
    const auto send = [&](HeldFrame& held) { middle_.release(context, v, held); };
    const auto take = [&](Event& event) {
      if (!middle_.admit(context, event)) return;
      if (event.kind == Event::Kind::timer) {
        if (processes_.running(v)) middle_.on_timer(context, v, event.time);
        return;
      }
      if (event.packet.payload && processes_.running(v))
        processes_.occupy(context, v, to_time(hosts_.value(Resource::processor, v, context.now)));
      middle_.on_frame(context, v, event.channel, event.packet);
    };
    if (processes_.processors().work(context, v, cause.time, send, take))
      processes_.progress(v).is_prompt = !hosts_.limits(Resource::processor, v);
  }

  [[gnu::noinline]] void dispatch_own(Context& context, Event& event) {
    const Vertex v = event.vertex;
    if (event.kind == Event::Kind::download) return receive(context, event);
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
      if (!processes_.progress(v).is_prompt) return queue_up(context, event, event.packet);
      return middle_.on_timer(context, v, context.now);
    }
    if (!processes_.progress(v).is_prompt) work(context, event);
  }

  [[gnu::noinline]] void begin(Context& context, Vertex v) {
    Processes::Progress& progress = processes_.progress(v);
    progress.phase = Phase::running;
    progress.is_open = !hosts_.limits(Resource::downlink, v);
    progress.is_prompt = !hosts_.limits(Resource::processor, v);
    middle_.on_start(context, v);
  }

  const RunInput& input_;
  const Hosts& hosts_;
  const FaultSchedule& faults_;
  VertexRange range_;
  Processes processes_;
  LinkLayer links_;
  Middle middle_;
};

}  // namespace locus
