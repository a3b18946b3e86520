#pragma once

#include <vector>

#include "locus/actors/core/event.hpp"
#include "locus/actors/core/run.hpp"
#include "locus/actors/core/trace.hpp"
#include "locus/actors/core/turn_record.hpp"

namespace locus {

/// Where the vertices that one thread runs leave all that they do.
struct Context {
  Time now = 0;
  /// For the engine to take away. Filing many at once is much faster than filing each as it comes.
  std::vector<Event> emitted;
  /// The earliest of them that is not a packet.
  Time earliest_timer = never;

  bool tracing = false;
  std::vector<TraceEvent> trace;
  Traffic traffic;
  /// The protocol's messages that faults by round have lost, and which so take no frame.
  std::uint64_t omitted = 0;
  MarkLog marks;
  std::uint32_t rounds = 0;
  Time last_step = 0;
  /// How many vertices the run no longer waits for: they have halted or reached the limit on
  /// rounds, or the adversary has them.
  Vertex finished = 0;
  /// Scratch space for steps.
  std::vector<Message> inbox;
  std::vector<Message> outbox;
  std::vector<TurnInput> turn_inputs{1};
  std::vector<TurnEffects> turn_effects{1};
  /// The latest block of random delays, which serves four neighbouring arcs, and its counter.
  RandomBlock delay_draws{};
  std::uint64_t delay_counter = ~std::uint64_t{0};

  [[gnu::always_inline]] void emit(Time time, Vertex vertex, Event::Kind kind, Channel channel = 0,
                                   Packet&& packet = {}) {
    if (kind != Event::Kind::packet) earliest_timer = std::min(earliest_timer, time);
    emitted.emplace_back(time, vertex, channel, kind, std::move(packet));
  }
  TraceEvent& record(TraceEvent::Kind kind, Vertex vertex) {
    return trace.emplace_back(TraceEvent{.kind = kind, .time = Duration(now), .vertex = vertex});
  }
  RunCost cost() const { return {rounds, traffic, Duration(last_step), marks.counts}; }
};

}  // namespace locus
