#pragma once

#include <map>
#include <mutex>
#include <span>

#include "locus/actors/vertex/processors.hpp"
#include "locus/actors/vertex/round_stepper.hpp"
#include "locus/models/base/large_vector.hpp"

namespace locus {

/// The protocol at a range of vertices on a network: how far each has come, and the account of its
/// turns in the costs and the trace.
class Processes {
 public:
  enum class Phase : std::uint8_t {
    unstarted,
    running,
    /// For good.
    halted,
    at_limit,
  };
  struct Progress {
    /// The round of the vertex's present or latest step.
    std::uint32_t round = 0;
    /// Until this round it steps only if it has a message.
    std::uint32_t wake_round = 0;
    Phase phase = Phase::unstarted;
    /// It has started, and has no downlink to wait for.
    bool is_open = false;
    /// Nothing waits for its processor, and messages take it no time.
    bool is_prompt = true;
  };

  Processes(const RunInput& input, VertexRange range, const Monitor& monitor);

  Programs& programs() { return programs_; }
  const Programs& programs() const { return programs_; }
  Processors& processors() { return processors_; }
  const Processors& processors() const { return processors_; }
  Progress& progress(Vertex v) { return progress_[v - first_]; }
  const Progress& progress(Vertex v) const { return progress_[v - first_]; }
  bool running(Vertex v) const { return progress(v).phase == Phase::running; }
  void finish(Context& context, Vertex v, Phase phase) {
    progress(v).phase = phase;
    if (!programs_.is_hostile(v)) ++context.finished;
  }

  /// Runs the step of progress(v).round, and returns the messages by port, which the caller moves
  /// away. Those that are addressed are left in `extras`.
  std::span<Message> step(Context& context, Vertex v, std::span<const Message> inbox,
                          TurnExtras* extras = nullptr);
  /// Accounts for a turn that the protocol has taken.
  void count_turn(Context& context, Vertex v) {
    if (context.marks.busy != 0) [[unlikely]] {
      occupy(context, v, static_cast<Time>(context.marks.busy));
      context.marks.busy = 0;
    }
    if (programs_.is_hostile(v)) return;
    context.rounds = std::max(context.rounds, progress(v).round);
    context.last_step = std::max(context.last_step, context.now);
  }
  /// How long it is until the present turn is over.
  Time busy_for(const Context& context, Vertex v) {
    return progress(v).is_prompt ? 0 : std::max<Time>(0, processors_.free_at(v) - context.now);
  }
  /// Makes the present turn take so much longer.
  void occupy(Context& context, Vertex v, Time length);
  TraceEvent& record_turn(Context& context, Vertex v, bool halted);
  /// Accounts for a message that the protocol hands over.
  void count_message(Context& context, Vertex v, const Message& message) const {
    input_.check_size(v, message);
    context.traffic.count_protocol_message(message.bits());
  }

 private:
  void check_progress(Time now, Vertex v, std::uint32_t round);

  const RunInput& input_;
  const Monitor& monitor_;
  Vertex first_;
  Programs programs_;
  RoundStepper stepper_;
  Processors processors_;
  LargeVector<Progress> progress_;
  std::mutex mutex_;
  /// Only for vertices that have taken very many steps.
  std::map<Vertex, Time> last_checked_;
};

}  // namespace locus
