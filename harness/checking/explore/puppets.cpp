#include "locus/harness/checking/explore/puppets.hpp"

#include <algorithm>

namespace locus::exploring {

Puppets::Puppets(const World& world, const std::deque<LocalState>& states, bool clock_runs)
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

Puppets::Stage& Puppets::stage_of(const LocalState& state) {
  if (world_.rules.is_hosted) return stages_[state.input];
  return stages_[std::size_t{state.input} * world_.size() + state.vertex];
}

void Puppets::raise_all_ports() {
  for (PortTable& table : ports_) {
    for (PortEnd& end : table) end.up = true;
  }
}

void Puppets::rebuild(Stage& stage, const LocalState& state) {
  raise_all_ports();
  RunSetup setup = world_.setup(problems_[state.input], ports_);
  setup.watched = true;
  if (!world_.rules.is_hosted) {
    setup.first = state.vertex;
    setup.last = state.vertex + 1;
  }
  // First, so that its child can serve the next.
  stage.program.reset();
  stage.program = world_.protocol.instantiate(setup);
  stage.first = setup.first;
  stage.states.assign(setup.last - setup.first, untouched);
  // From its first digest on, Python looks out for readers of the clock and for changed globals.
  if (world_.protocol.style() != Style::rounds) digest(state);
}

Output Puppets::create(const LocalState& first, Word number) {
  Stage& stage = stage_of(first);
  if (!stage.program) rebuild(stage, first);
  stage.at(first.vertex) = number;
  return stage.program->output(first.vertex);
}

std::optional<StateDigest> Puppets::digest(const LocalState& state) {
  auto* comparable = dynamic_cast<ComparableStates*>(stage_of(state).program.get());
  return comparable == nullptr ? std::nullopt : comparable->digest(state.vertex);
}

void Puppets::start_over(Stage& stage, const LocalState& first) {
  raise_all_ports();
  auto* comparable = dynamic_cast<ComparableStates*>(stage.program.get());
  if (comparable == nullptr || !comparable->renew(first.vertex)) rebuild(stage, first);
}

void Puppets::bring_to(Stage& stage, Word state) {
  if (!stage.program) rebuild(stage, states_[state]);
  const Vertex v = states_[state].vertex;
  std::vector<Word> history;
  for (; state != stage.at(v); state = states_[state].parent) {
    if (states_[state].parent == no_word) {
      if (stage.at(v) != untouched) start_over(stage, states_[state]);
      break;
    }
    history.push_back(state);
  }
  for (; !history.empty(); history.pop_back()) {
    const LocalState& next = states_[history.back()];
    take_turn(*stage.program, states_[next.parent], next.prod);
  }
}

Deeds Puppets::act(Word state, const Prod& prod) {
  const LocalState& before = states_[state];
  Stage& stage = stage_of(before);
  try {
    bring_to(stage, state);
    stage.at(before.vertex) = no_word;
    Deeds deeds = take_turn(*stage.program, before, prod);
    deeds.output = stage.program->output(before.vertex);
    return deeds;
  } catch (const ProtocolFailure&) {
    stage.program.reset();
    throw;
  }
}

Deeds Puppets::take_turn(Program& program, const LocalState& state, const Prod& prod) {
  const Graph& graph = world_.graph();
  const Vertex v = state.vertex;
  for (Port port = 0; !ports_.empty() && port < graph.degree(v); ++port) {
    ports_[v][port].up = (prod.down_ports >> port & 1U) == 0;
  }
  if (prod.restarts) program.restart(v);
  const RunSetup setup = world_.setup(problems_[state.input], ports_);
  const RandomStream stream = Local(setup, v).stream();
  TurnExtras extras{.reach = world_.problem.reach_all ? &setup : nullptr,
                    .received = prod.received,
                    .ports = ports_.empty() ? nullptr : &ports_[v]};
  MarkLog marks;
  Deeds deeds;
  const auto send = [&](Port port, Message& message) {
    if (!message || (!ports_.empty() && !ports_[v][port].up)) return;
    deeds.sent.push_back({graph.head(graph.first_arc(v) + port), false, std::move(message)});
  };
  if (world_.protocol.style() == Style::rounds) {
    extras.notices = prod.stimuli;
    std::vector<Message> outbox(prod.inbox.size());
    Round round(stream, prod.round, prod.inbox, outbox.data(), marks);
    round.attach(extras);
    program.step({&round, 1});
    for (Port port = 0; port < outbox.size(); ++port) send(port, outbox[port]);
    deeds.wake_round = round.wake_round();
    finish_turn(round, prod.round, deeds);
  } else {
    const std::uint32_t hours = clock_runs_ ? state.turns : 0;
    Reaction reaction(stream, state.turns, graph.degree(v), marks, std::chrono::hours(hours),
                      1000 * hours);
    reaction.attach(extras);
    program.react(prod.stimuli[0], reaction);
    for (Reaction::Sent& sent : reaction.sent()) send(sent.port, sent.message);
    for (const auto& [delay, value] : reaction.timers()) deeds.timers.emplace_back(delay, value);
    deeds.cancelled = reaction.cancelled();
    finish_turn(reaction, state.turns, deeds);
  }
  return deeds;
}

void Puppets::finish_turn(Turn& turn, std::uint32_t step, Deeds& deeds) {
  for (Addressed& letter : turn.extras()->sent) {
    deeds.sent.push_back({letter.vertex, true, std::move(letter.message)});
  }
  deeds.halted = turn.halted();
  // Unless some were drawn, the turn's next random bits are its first.
  used_coins_ = used_coins_ || turn.random().bits() != turn.stream().at(step).bits();
}

}  // namespace locus::exploring
