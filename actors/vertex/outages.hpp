#pragma once

#include "locus/actors/core/context.hpp"
#include "locus/actors/faults/schedule.hpp"
#include "locus/protocols/interface/protocol.hpp"

namespace locus {

/// Emits the events of a vertex's crashes and absences. Going down needs none but for the trace:
/// packets and timers consult the schedule.
inline void schedule_outages(Context& context, const VertexFaults& faults, Vertex v) {
  for (const Period& down : faults.down.all()) {
    // One that has yet to join does not leave.
    const bool goes_down = down.start > 0 || !faults.absent.contains(0);
    if (context.tracing && goes_down) context.emit(down.start, v, Event::Kind::crash);
    if (down.end != never) context.emit(down.end, v, Event::Kind::recovery);
  }
}

/// Puts a `crash` or `recovery` event into the trace, under the name of its cause.
inline void record_outage(Context& context, const VertexFaults& faults, const Event& event) {
  using enum TraceEvent::Kind;
  if (!context.tracing) return;
  if (event.kind == Event::Kind::recovery) {
    context.record(faults.absent.contains(event.time - 1) ? join : recovery, event.vertex);
  } else {
    const bool leaves = faults.absent.contains(event.time);
    context.record(faults.stop == event.time ? stop : (leaves ? leave : crash), event.vertex);
  }
}

/// Puts a message that was sent, and never left its sender, into the trace.
inline void record_omission(Context& context, const Protocol& protocol, Edge way,
                            std::uint32_t round, const Message& message) {
  if (!context.tracing) return;
  TraceEvent& event = context.record(TraceEvent::Kind::omit, way.from);
  event.round = round;
  event.peer = way.to;
  event.payload = protocol.describe(message);
  event.payload_bits = message.bits();
}

}  // namespace locus
