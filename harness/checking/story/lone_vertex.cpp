#include "locus/harness/checking/story/lone_vertex.hpp"

#include "locus/actors/vertex/take_turns.hpp"

namespace locus {

LoneVertex::LoneVertex(const RecordedRun& run, Vertex vertex)
    : style_(run.protocol().style()),
      ports_(run.log().first_ports),
      setup_{.problem = &run.request().task.problem,
             .seed = run.request().execution.seed,
             .first = vertex,
             .last = vertex + 1,
             .ports = ports_.empty() ? nullptr : &ports_},
      program_(run.protocol().instantiate(setup_)) {}

bool LoneVertex::take(LoggedTurn& turn) {
  if (turn.restarts) forget(life_);
  TurnInput unused;
  resume(life_, timers_, unused);
  if (turn.stimulus.kind == Stimulus::Kind::recovery) crash(life_, timers_);
  if (turn.stimulus.kind == Stimulus::Kind::timer && !timers_.take(turn.stimulus.message))
    return false;
  if (!ports_.empty()) ports_[turn.vertex] = turn.ports;
  turn.effects = {};
  turn.error.reset();
  try {
    marks_.operations.clear();
    const TurnInput& input = turn;
    take_turns(*program_, style_, setup_, {&input, 1}, {&turn.effects, 1}, marks_);
  } catch (const Interrupted&) {
    throw;
  } catch (const std::exception& error) {
    turn.error = error.what();
  }
  close_reaction(life_, timers_, turn, turn.effects, 0, [](const Reaction::Timer&) { return 0; });
  return true;
}

}  // namespace locus
