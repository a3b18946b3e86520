#include "locus/actors/vertex/middle_layers.hpp"

namespace locus {
namespace {

/// Hands an event-style protocol each message as it comes. Its "round" is the length of the longest
/// chain of messages and timers that has reached the vertex.
class EventStack final : public Stack {
 public:
  EventStack(const RunInput& input, Vertex first, Vertex last, const Monitor& monitor)
      : Stack(input, first, last, monitor), reactors_(last - first) {}

 private:
  struct Reactor {
    std::uint32_t turns = 0;
    /// Since it last recovered.
    bool lost_a_timer = false;
  };

  void on_start(Context& context, Vertex v) override { react(context, v, 0, {}); }

  void on_frame(Context& context, Vertex v, Arc arc, Frame& frame) override {
    if (!running(v) || frame.signal != Signal::data || !frame.payload) return;
    react(context, v, frame.round + 1,
          {.kind = Stimulus::Kind::message,
           .port = arc - graph_.first_arc(v),
           .message = std::move(frame.payload)});
  }

  void on_timer(Context& context, Event& timer) override {
    react(context, timer.vertex, timer.packet.round + 1,
          {.kind = Stimulus::Kind::timer, .timer = timer.packet.acknowledged});
  }

  void on_recovery(Context& context, Vertex v) override {
    reactors_[v - first_].lost_a_timer = false;
    react(context, v, 0, {.kind = Stimulus::Kind::recovery});
  }

  void react(Context& context, Vertex v, std::uint32_t chain, const Stimulus& stimulus) {
    if (chain > input_.options.max_rounds) return finish(context, v, Phase::at_limit);
    const std::uint32_t round = life(v).round = std::max(life(v).round, chain);
    Reactor& reactor = reactors_[v - first_];
    Reaction reaction(input_.stream(v), reactor.turns++, graph_.degree(v), context.marks);
    program_->react(stimulus, reaction);
    close_turn(context, reaction);

    std::optional<Random> lies = lies_of(v, context.now, reaction.turn());
    for (auto& [port, message] : reaction.sent()) {
      hand_over(context, v, message, lies);
      links_.send(context, v, graph_.first_arc(v) + port,
                  {std::move(message), round, Signal::data});
    }
    if (reaction.halted()) return;
    std::uint16_t order = 0;
    for (const auto& [delay, id] : reaction.timers()) {
      Event* timer = set_timer(context, v, delay.count());
      reactor.lost_a_timer |= timer == nullptr;
      // Timers that are due together fire in the order in which they were set.
      if (timer != nullptr) timer->packet = {{.round = round}, order++, reaction.turn(), id};
    }
  }

  bool must_halt() const { return input_.protocol.style() == Style::events_until_halt; }

  bool is_missed(Vertex v) const override {
    return must_halt() || reactors_[v - first_].lost_a_timer;
  }

  std::string waits_for(Vertex v) const override {
    if (running(v) && must_halt()) return "has not halted, and no message or timer will come";
    if (must_halt()) return {};
    const std::string names =
        neighbours_where(v, [&](Arc arc) { return links_.has_undelivered(arc); });
    return names.empty() ? "" : "cannot get its messages to " + names;
  }

  std::vector<Reactor> reactors_;
};

}  // namespace

std::unique_ptr<Stack> make_event_stack(const RunInput& input, Vertex first, Vertex last,
                                        const Monitor& monitor) {
  return std::make_unique<EventStack>(input, first, last, monitor);
}

}  // namespace locus
