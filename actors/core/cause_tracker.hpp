#pragma once

#include <map>
#include <utility>

#include "locus/actors/core/trace.hpp"

namespace locus {

/// Passes an event-style run's events on, with the turn that sent each step's message filled in.
/// A packet has no room to carry that itself.
class CauseTracker final : public TraceSink {
 public:
  explicit CauseTracker(TraceSink& next) : next_(next) {}

  void record(const TraceEvent& event) override {
    for (const Ticket& ticket : event.tickets) turns_[{event.vertex, ticket}] = event.turn;
    if (event.kind == TraceEvent::Kind::release) return;
    using enum Stimulus::Kind;
    if (!event.cause || (event.cause->kind != message && event.cause->kind != receive)) {
      return next_.record(event);
    }
    TraceEvent step = event;
    Ticket as_sent = step.cause->ticket;
    const Vertex sender = std::exchange(as_sent.peer, step.vertex);
    step.cause->turn = turns_[{sender, as_sent}];
    next_.record(step);
  }

 private:
  TraceSink& next_;
  std::map<std::pair<Vertex, Ticket>, std::uint32_t> turns_;
};

}  // namespace locus
