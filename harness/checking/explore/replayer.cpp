#include "locus/harness/checking/explore/replayer.hpp"

#include <algorithm>

#include "locus/actors/vertex/take_turns.hpp"
#include "locus/models/base/error.hpp"

namespace locus::exploring {
namespace {

void give_falls(Program& program, const History& next) {
  dynamic_cast<ComparableStates&>(program).give_falls(next.vertex, next.falls);
}

}  // namespace

Replayer::Replayer(const World& world, const std::deque<History>& states, bool clock_runs)
    : world_(world),
      states_(states),
      clock_runs_(clock_runs),
      problems_(std::max<std::size_t>(world.rules.inputs.size(), 1), world.problem),
      ports_(world.port_tables()),
      stages_(problems_.size() * (world.rules.is_hosted ? 1 : world.size())) {
  for (std::size_t i = 0; i < world.rules.inputs.size(); ++i) {
    problems_[i].inputs.assign(world.size(), world.rules.inputs[i]);
  }
}

Replayer::Stage& Replayer::stage_of(const History& state) {
  if (world_.rules.is_hosted) return stages_[state.input];
  return stages_[std::size_t{state.input} * world_.size() + state.vertex];
}

void Replayer::rebuild(Stage& stage, const History& first) {
  ports_ = world_.port_tables();
  if (!ports_.empty()) ports_[first.vertex] = first.ports;
  RunSetup setup = world_.setup(problems_[first.input], ports_);
  setup.watched = true;
  if (!world_.rules.is_hosted) {
    setup.first = first.vertex;
    setup.last = first.vertex + 1;
  }
  // First, so that its child can serve the next.
  stage.program.reset();
  stage.program = world_.protocol.instantiate(setup);
  stage.first = setup.first;
  stage.states.assign(setup.last - setup.first, untouched);
  // From its first digest on, Python looks out for readers of the clock and for changed globals.
  if (world_.protocol.style() != Style::rounds) digest(first);
  if (world_.pattern) dynamic_cast<ComparableStates&>(*stage.program).watch_rounds();
}

std::optional<StateDigest> Replayer::digest(const History& state) {
  auto* comparable = dynamic_cast<ComparableStates*>(stage_of(state).program.get());
  return comparable == nullptr ? std::nullopt : comparable->digest(state.vertex);
}

void Replayer::start_over(Stage& stage, const History& first) {
  const Vertex v = first.vertex;
  if (world_.rules.each_coin) {
    if (!stage.program) rebuild(stage, first);
    give_falls(*stage.program, first);
  } else if (!stage.program) {
    return rebuild(stage, first);
  } else if (stage.at(v) == untouched && first.ports == world_.port_table(v)) {
    return;
  }
  if (!ports_.empty()) ports_[v] = first.ports;
  auto* comparable = dynamic_cast<ComparableStates*>(stage.program.get());
  if (comparable == nullptr || !comparable->renew(v)) rebuild(stage, first);
}

void Replayer::bring_to(Stage& stage, Word state) {
  const Vertex v = states_[state].vertex;
  std::vector<Word> history;
  for (; !stage.program || state != stage.at(v); state = states_[state].parent) {
    if (states_[state].parent == no_word) {
      start_over(stage, states_[state]);
      break;
    }
    history.push_back(state);
  }
  for (; !history.empty(); history.pop_back()) {
    const History& next = states_[history.back()];
    if (!next.falls.empty()) give_falls(*stage.program, next);
    take_turn(*stage.program, next);
  }
}

Answer Replayer::act(const History& next) {
  Stage& stage = stage_of(next);
  try {
    const bool is_first = next.parent == no_word;
    is_first ? start_over(stage, next) : bring_to(stage, next.parent);
    stage.at(next.vertex) = no_word;
    // That also clears the list of tosses.
    if (world_.rules.each_coin && !is_first) give_falls(*stage.program, next);
    Answer answer = is_first ? Answer() : take_turn(*stage.program, next);
    answer.output = stage.program->output(next.vertex);
    return answer;
  } catch (const ProtocolFailure&) {
    stage.program.reset();
    throw;
  }
}

Answer Replayer::take_turn(Program& program, const History& next) {
  if (!ports_.empty()) ports_[next.vertex] = next.ports;
  TurnInput input = next.turn;
  if (clock_runs_) {
    input.now = std::chrono::hours(input.number);
    input.chain = 1000 * input.number;
  }
  MarkLog marks;
  TurnEffects effects;
  const RunSetup setup = world_.setup(problems_[next.input], ports_);
  take_turns(program, world_.protocol.style(), setup, {&input, 1}, {&effects, 1}, marks,
             &used_coins_);
  // The scenario of a failure could not keep to its order of events.
  if (marks.busy != 0 && !world_.in_rounds())
    throw Refusal(
        "explore has no time, and so cannot follow busy; leave those calls out, or use locus hunt");
  std::erase_if(effects.sent,
                [&](const PeerMessage& it) { return !way_out(setup, next.vertex, it); });
  // Turns with other numbers may come to the same.
  for (OperationEvent& it : marks.operations) it.turn = 0;
  return {std::move(effects), {}, std::move(marks.operations)};
}

}  // namespace locus::exploring
