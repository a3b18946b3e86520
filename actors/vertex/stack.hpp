#pragma once

#include <fmt/core.h>

#include <functional>
#include <memory>

#include "locus/actors/link/link_layer.hpp"

namespace locus {

/// Who had not halted when a run had nothing left to do.
struct Leftovers {
  std::vector<BlockedVertex> blocked;
  /// How many vertices were stopped by the limit on rounds.
  std::uint64_t at_limit = 0;
};

/// Protocol, synchronizer and link layer, for each of a range of vertices. A vertex reacts to an
/// event by emitting more, and touches no state but its own, so different vertices may be handled
/// by different threads at once. A subclass is the middle layer.
class Stack {
 public:
  Stack(const Stack&) = delete;
  Stack& operator=(const Stack&) = delete;
  virtual ~Stack() = default;

  /// Every vertex is given a `start` event at time 0. Throws ProtocolFailure.
  void handle(Context& context, Event& event) { handle_as(*this, context, event); }

  /// Handles the events in turn, each at its own time, and returns how many. It stops after one
  /// that sets a timer for before `horizon`, or once many events have been emitted.
  virtual std::size_t handle_until(Context& context, std::span<Event> events, Time horizon) {
    return handle_until_as(*this, context, events, horizon);
  }

  /// The failure in words, with its vertex and round.
  std::string explain(const ProtocolFailure& failure) const;
  /// For when no events are left.
  Leftovers leftovers() const;
  void collect(std::vector<Output>& outputs) const;

 protected:
  enum class Phase : std::uint8_t { unstarted, running, halted, at_limit };
  struct Life {
    /// The round of the vertex's present or latest step.
    std::uint32_t round = 0;
    Phase phase = Phase::unstarted;
  };

  Stack(const RunInput& input, Vertex first, Vertex last, const Monitor& monitor);

  /// A final subclass passes itself, and so is called without a virtual function's cost.
  template <class Self>
  std::size_t handle_until_as(Self& self, Context& context, std::span<Event> events, Time horizon) {
    constexpr std::size_t lookahead = 12;
    constexpr std::size_t most_emitted = 512;
    std::size_t done = 0;
    for (std::size_t i = 1; i < std::min(lookahead, events.size()); ++i) self.prefetch(events[i]);
    do {
      if (done + lookahead < events.size()) self.prefetch(events[done + lookahead]);
      context.now = events[done].time;
      handle_as(self, context, events[done]);
    } while (++done < events.size() && context.earliest_timer >= horizon &&
             context.emitted.size() < most_emitted);
    return done;
  }
  /// Starts loading the state that an event will need.
  [[gnu::always_inline]] void prefetch(const Event& event) {
    links_.prefetch(event, true);
    program_->prefetch(event.vertex);
  }

  virtual void on_start(Context& context, Vertex v) = 0;
  virtual void on_frame(Context& context, Vertex v, Arc arc, Frame& frame) = 0;
  virtual void on_timer(Context& /*context*/, Event& /*timer*/) {}
  virtual void on_recovery(Context& /*context*/, Vertex /*v*/) {}
  /// What a vertex that has started and is still up lacks; empty if nothing.
  virtual std::string waits_for(Vertex v) const = 0;
  /// Whether a vertex that is down for good, and has not halted, leaves the run unfinished.
  virtual bool is_missed(Vertex /*v*/) const { return true; }

  Life& life(Vertex v) { return lives_[v - first_]; }
  const Life& life(Vertex v) const { return lives_[v - first_]; }
  bool running(Vertex v) const { return life(v).phase == Phase::running; }
  void finish(Context& context, Vertex v, Phase phase) {
    life(v).phase = phase;
    ++context.finished;
  }

  /// Runs the step of life(v).round, and returns the messages by port, which the caller moves away.
  std::span<Message> step(Context& context, Vertex v, std::span<const Message> inbox);
  /// Accounts for a turn that the protocol has taken.
  void close_turn(Context& context, const Turn& turn);
  /// Counts a message that the protocol hands over, and lets a Byzantine vertex replace it.
  void hand_over(Context& context, Vertex v, Message& message, std::optional<Random>& lies) const {
    input_.check_size(v, message);
    context.traffic.count_protocol_message(message.bits());
    if (lies) message = input_.protocol.forge(message, *lies);
  }
  /// The randomness of a vertex's forgeries in one turn, if it is Byzantine now.
  std::optional<Random> lies_of(Vertex v, Time now, std::uint32_t turn) const;
  /// Emits a `timer` event, or returns null if a crash will come first.
  Event* set_timer(Context& context, Vertex v, Time delay) const;
  /// The neighbours behind those arcs of `v` that `chosen` accepts, in words.
  std::string neighbours_where(Vertex v, const std::function<bool(Arc)>& chosen) const;

  const RunInput& input_;
  const Graph& graph_;
  const Network& network_;
  const Vertex first_;
  const Vertex last_;
  const Arc first_arc_;
  const Arc arc_count_;
  std::unique_ptr<Program> program_;
  LinkLayer links_;

 private:
  template <class Self>
  [[gnu::always_inline]] void handle_as(Self& self, Context& context, Event& event) {
    const Vertex v = event.vertex;
    const Arc arc = event.arc;
    if (event.kind != Event::Kind::packet) return handle_own(context, event);
    ++context.traffic.delivered;
    // In real time a neighbour's first packet can overtake the start.
    if (life(v).phase == Phase::unstarted) begin(context, v);
    links_.receive(context, v, arc, event.packet, [&](Frame& frame) __attribute__((always_inline)) {
      self.on_frame(context, v, arc, frame);
    });
  }
  void handle_own(Context& context, Event& event);
  void schedule_crashes(Context& context, Vertex v) const;
  void begin(Context& context, Vertex v);

  const Monitor& monitor_;
  LargeVector<Life> lives_;
};

/// The stack that the protocol's style and the network's synchronizer call for.
std::unique_ptr<Stack> make_stack(const RunInput& input, Vertex first, Vertex last,
                                  const Monitor& monitor);

/// Sets the status and error of a run that is not complete, and returns whether it is.
bool judge_leftovers(const RunInput& input, Leftovers leftovers, bool all_finished,
                     RunResult& result);

}  // namespace locus
