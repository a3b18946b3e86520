#pragma once

#include <span>
#include <vector>

#include "locus/actors/core/context.hpp"
#include "locus/actors/core/run_input.hpp"

namespace locus {

/// Who had not halted when a run had nothing left to do.
struct Leftovers {
  std::vector<BlockedVertex> blocked;
  /// How many vertices were stopped by the limit on rounds.
  std::uint64_t at_limit = 0;
  /// And how hard all had worked.
  Load load;
};

/// What an engine sees of a range of vertices: for each, the protocol, a middle layer such as a
/// synchronizer, and the link layer. A vertex reacts to an event by emitting more, and touches no
/// state but its own, so different vertices may be handled by different threads at once.
class Stack {
 public:
  virtual ~Stack() = default;

  /// Every vertex is given a `start` event at time 0. Throws ProtocolFailure or RunFailure.
  virtual void handle(Context& context, Event& event) = 0;
  /// Handles the events in turn, each at its own time, and returns how many. It stops after one
  /// that sets a timer for before `horizon`, or once many events have been emitted.
  virtual std::size_t handle_until(Context& context, std::span<Event> events, Time horizon) = 0;
  /// Starts loading what these will need. Their vertices must not be running.
  virtual void prefetch(std::span<const Event> events) = 0;

  /// The failure in words, with its vertex and round.
  virtual RunFailure explain(const ProtocolFailure& failure) const = 0;
  /// For when no events are left.
  virtual Leftovers leftovers() const = 0;
  virtual void collect(std::vector<Output>& outputs) = 0;
};

/// Sets the status, the error, the load and the end of a run that has no more to do, and returns
/// whether it is complete.
bool judge_leftovers(const RunInput& input, Leftovers leftovers, bool all_finished,
                     RunResult& result);

}  // namespace locus
