#pragma once

#include <memory>
#include <vector>

#include "locus/actors/core/context.hpp"
#include "locus/actors/core/run_input.hpp"
#include "locus/actors/faults/incidents.hpp"
#include "locus/actors/vertex/twin_programs.hpp"

namespace locus {

/// The code that runs at a range of vertices: the protocol's, or where it has taken over, the
/// adversary's. Different vertices may be used from different threads at once.
class Programs {
 public:
  Programs(const RunInput& input, VertexRange range, const Monitor& monitor);

  /// The faults and changes that the protocol can see.
  const FaultSchedule& schedule() const { return schedule_; }
  Incidents& incidents() { return incidents_; }
  const RunSetup& setup() const { return setup_; }

  Program& honest() { return *honest_; }
  bool is_hostile(Vertex v) const { return hostile_ && is_hostile_[v - setup_.first] != 0; }
  Program& at(Vertex v) { return is_hostile(v) ? *hostile_ : *honest_; }
  /// Whether the adversary is due to take the vertex over, and has not yet.
  bool is_due_for_takeover(Vertex v, Moment now) const {
    return hostile_ && !is_hostile(v) && schedule_.at(v).byzantine.contains(now);
  }
  /// Whether a vertex that halts now will run again, after amnesia or for the adversary.
  bool will_wake(Vertex v) const;
  /// From then on the run does not wait for the vertex, and it has no output.
  void take_over(Context& context, Vertex v);

  /// The first `count` of the context's turn_inputs, into its turn_effects.
  void take_turns(Context& context, std::size_t count);

  /// Comes after all turns: enters what they have invoked and answered into the run's history.
  void log_operations(Context& context, Time overtime = 0) {
    if (!context.marks.operations.empty()) enter_operations(context, overtime);
  }

  Output output(Vertex v) { return is_hostile(v) ? Output() : honest_->output(v); }
  /// Where the protocol's sequential code waits at a vertex, for a sentence to end with.
  std::string where_it_waits(Vertex v) const;
  void collect(std::vector<Output>& outputs);

  /// Puts an incident into the trace, if there is one.
  void record(Context& context, Vertex v, const Incident& incident) const;

 private:
  bool has_twin(Vertex v) const { return twins_ && schedule_.at(v).twin && !is_hostile(v); }
  void take_logged_turn(Context& context, std::size_t place);
  void enter_operations(Context& context, Time overtime);

  Style style_;
  OperationLog* operations_;
  TurnLog* log_;
  const FaultSchedule& schedule_;
  Incidents incidents_;
  RunSetup setup_;
  std::unique_ptr<Program> honest_;
  std::vector<bool> ever_hostile_;
  std::vector<std::uint8_t> is_hostile_;
  std::unique_ptr<Program> hostile_;
  std::unique_ptr<TwinPrograms> twins_;
};

}  // namespace locus
