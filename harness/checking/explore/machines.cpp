#include "locus/harness/checking/explore/machines.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "locus/actors/faults/incidents.hpp"
#include "locus/actors/vertex/take_turns.hpp"
#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"

namespace locus::exploring {
namespace {

/// What the allocator and the containers take for an object with a few lists.
constexpr std::uint64_t overhead = 96;

void push_wide(std::vector<Word>& words, std::uint64_t value) {
  words.push_back(static_cast<Word>(value));
  words.push_back(static_cast<Word>(value >> 32U));
}

Port port_of(Arc arc, const PortTable& ports) {
  return static_cast<Port>(std::ranges::find(ports, arc, &PortEnd::arc) - ports.begin());
}

/// The first pending incident takes effect.
Stimulus catch_up(VertexState& state) {
  const Incident incident = state.pending.front();
  state.pending.erase(state.pending.begin());
  return apply_incident(incident, state.ports, port_of(incident.arc, state.ports)).value();
}

/// Throws where the fault may be the search's own.
std::string error_in_words(const ProtocolFailure& failure, const World& world) {
  const std::string_view cause = failure.what();
  const std::string vertex = printable(world.graph().name(failure.vertex));
  if (const auto place = cause.find("Untriable: --each-coin"); place != std::string_view::npos) {
    throw Refusal("vertex {}: {}", vertex, cause.substr(cause.find("--", place)));
  }
  // What stands for the round may have been used as only a real number can be.
  if (world.pattern) throw PatternBroken();
  return fmt::format("vertex {}: {}", vertex, cause);
}

/// It will take no more turns.
void retire(VertexState& state) {
  while (!state.pending.empty()) catch_up(state);
  state.history = no_word;
  state.life = {.phase = Life::Phase::halted};
}

}  // namespace

Machines::Machines(const World& world)
    : world_(world), in_rounds_(world.in_rounds()), histories_(world) {
  number_of(Output());
  const auto prepare_lies = [&](Vertex from, Vertex to, bool addressed) {
    for (const Message& lie : world.rules.powers.lies) {
      lies_[{from, to, addressed}].push_back(number_of(from, to, addressed, lie));
    }
  };
  for (Vertex v = 0; v < world.size() && !world.rules.powers.lies.empty(); ++v) {
    for (const Vertex u : world.graph().neighbours(v)) prepare_lies(v, u, false);
    for (Vertex u = 0; u < world.size() && world.problem.reach_all; ++u) prepare_lies(v, u, true);
  }
}

const Transition& Machines::first_state(Vertex v, std::uint32_t input) {
  const Transition*& known = first_states_[{v, input}];
  if (known != nullptr) return *known;
  const PortTable ports = world_.port_table(v);
  known = &learn_each_fall([&](Transition& effect) {
    if (!world_.rules.each_coin) {
      effect.state = number_of(unstarted(v, input, ports));
      return std::vector<Toss>();
    }
    auto [history, answer, tosses] =
        histories_.extend({.vertex = v, .input = input, .ports = ports, .falls = effect.falls});
    effect.state =
        number_of({.history = history, .output = number_of(answer.output), .ports = ports});
    return tosses;
  });
  return *known;
}

VertexState Machines::unstarted(Vertex v, std::uint32_t input, const PortTable& ports) {
  std::vector<Word> key{v, input};
  for (const PortEnd& end : ports) key.push_back(end.arc);
  if (const auto found = unstarted_.find(key); found != unstarted_.end()) return found->second;
  const auto [history, answer, tosses] =
      histories_.extend({.vertex = v, .input = input, .ports = ports});
  return unstarted_[key] = {.history = history, .output = number_of(answer.output), .ports = ports};
}

const Transition& Machines::effect(Words turn, bool may_learn) {
  if (const Word known = turn_table_.find(turn);
      known != no_word && first_effects_[known]->is_taken) {
    return *first_effects_[known];
  }
  if (!may_learn) throw Unlearnt();
  Transition& first = find_or_learn(turn);
  for (Transition* it = &first; it != nullptr; it = it->next) {
    it->is_taken = true;
    if (!in_rounds_ && it->error.empty()) taken_.push_back(it);
  }
  return first;
}

Transition& Machines::find_or_learn(Words turn) {
  if (const Word known = turn_table_.find(turn); known != no_word) return *first_effects_[known];
  Transition& first = learn_each_fall([&](Transition& effect) { return learn(turn, effect); });
  turn_table_.add(turn);
  return *first_effects_.emplace_back(&first);
}

Transition& Machines::learn_each_fall(const Learner& learner) {
  constexpr std::size_t most_outcomes = 10'000;
  const std::size_t first = effects_.size();
  for (std::vector<Word> falls;;) {
    Transition& effect = effects_.emplace_back(Transition{.falls = falls});
    if (effects_.size() > first + 1) effects_[effects_.size() - 2].next = &effect;
    std::vector<Toss> tosses;
    try {
      tosses = learner(effect);
    } catch (const ProtocolFailure& failure) {
      effect.error = error_in_words(failure, world_);
    }
    bytes_ += sizeof(Transition) + overhead + sizeof(Word) * (effect.sent.size() + tosses.size());
    falls.resize(tosses.size());
    for (std::size_t i = 0; i < tosses.size(); ++i)
      effect.probability *= tosses[i].probability_of(falls[i]);
    if (!tosses.empty()) effect.falls = falls;
    while (!falls.empty() && ++falls.back() == tosses[falls.size() - 1].outcomes) falls.pop_back();
    if (falls.empty()) return effects_[first];
    if (effects_.size() - first == most_outcomes) {
      throw Refusal("--each-coin cannot try a turn with over {} outcomes",
                    with_commas(most_outcomes));
    }
  }
}

std::vector<Toss> Machines::learn(Words turn, Transition& effect) {
  Draft draft{state(turn[part::state])};
  VertexState& after = draft.state;
  const std::vector<VertexState::Timer> earlier = std::exchange(after.timers, {});
  const bool fires = static_cast<Cause>(turn[part::cause]) == Cause::timer;
  for (std::uint32_t place = 0, setter = 0; place < earlier.size(); ++place) {
    const auto& [delay, value, opens_turn] = earlier[place];
    setter += opens_turn ? 1 : 0;
    if (fires && place == turn[part::detail]) {
      draft.input.stimulus = {.kind = Stimulus::Kind::timer, .message = messages_[value]};
    } else {
      // The round marks it as an old one.
      draft.timers.set({.due = delay.count(),
                        .turn = setter,
                        .place = place,
                        .round = no_word,
                        .value = messages_[value]});
    }
  }
  effect.from = turn[part::state];
  effect.is_timer = fires;
  if (static_cast<Cause>(turn[part::cause]) == Cause::letter) effect.letter = turn[part::detail];
  std::vector<Toss> tosses = prepare(turn, draft) ? react(draft, effect) : std::vector<Toss>();
  list_timers(earlier.size(), draft, effect);
  if (after.halted() && !world_.rules.powers.restarts()) retire(after);
  // One that is not listening is told nothing, so it need not wait.
  while (!after.pending.empty() && (after.halted() || after.life.is_blank)) catch_up(after);
  effect.state = number_of(std::move(after));
  return tosses;
}

bool Machines::prepare(Words turn, Draft& draft) {
  auto& [state, timers, input] = draft;
  const auto cause = static_cast<Cause>(turn[part::cause]);
  const bool is_retired = state.history == no_word;
  switch (cause) {
    case Cause::step:
      if (in_rounds_) return prepare_round(turn, draft);
      if (state.pending.empty()) return resume(state.life, timers, input);
      input.stimulus = catch_up(state);
      return true;
    case Cause::letter: {
      if (!state.life.listens()) return false;
      auto [peer, message, port] = arrival_of(turn[part::detail], state.ports);
      receive(input, peer, std::move(message), port, world_.setup(world_.problem));
      return true;
    }
    case Cause::timer:
      return true;
    case Cause::crash:
    case Cause::amnesia:
      if (!in_rounds_ && state.life.listens()) crash(state.life, timers);
      if (cause == Cause::amnesia && !is_retired) forget(state.life);
      break;
    case Cause::stop:
      retire(state);
      timers.clear();
      state.output = number_of(Output(), journal(state.output));
      break;
    case Cause::incidents:
      add_incidents(turn.subspan(part::list), state);
  }
  return false;
}

bool Machines::prepare_round(Words turn, Draft& draft) const {
  auto& [state, timers, input] = draft;
  input.number = turn[part::detail];
  while (!state.pending.empty()) input.notices.push_back(catch_up(state));
  for (const Word number : turn.subspan(part::list))
    input.received.push_back(arrival_of(number, state.ports));
  const RunSetup setup = world_.setup(world_.problem);
  std::ranges::sort(input.received, {}, [&](const PeerMessage& it) {
    return std::pair(!it.port, it.port ? *it.port : setup.id_of(it.peer));
  });
  return open_round(state.life, input) == Step::taken;
}

void Machines::add_incidents(Words incidents, VertexState& state) {
  for (const Word it : incidents)
    state.pending.push_back({0, static_cast<Incident::Kind>(it & 3U), it >> 2U});
  if (state.life.phase != Life::Phase::unstarted || !state.pending.back().is_of_link()) return;
  // A vertex is made with the links that it has when it first runs, in the problem's order.
  while (!state.pending.empty()) catch_up(state);
  std::erase_if(state.ports, [](const PortEnd& end) { return !end.up; });
  std::ranges::sort(state.ports, {},
                    [&](const PortEnd& end) { return world_.problem.port_of(end.arc); });
  const History& first = histories_[state.history];
  state = unstarted(first.vertex, first.input, state.ports);
}

PeerMessage Machines::arrival_of(Word letter, const PortTable& ports) const {
  const Letter& it = letters_[letter];
  if (it.addressed) return {it.from, it.message};
  const Arc arc = *world_.graph().find_arc(it.to, it.from);
  return {it.from, it.message,
          ports.empty() ? arc - world_.graph().first_arc(it.to) : port_of(arc, ports)};
}

std::vector<Toss> Machines::react(Draft& draft, Transition& effect) {
  auto& [state, timers, input] = draft;
  const History& past = histories_[state.history];
  const Vertex v = input.vertex = past.vertex;
  if (!in_rounds_) input.number = past.parent == no_word ? 0 : past.turn.number + 1;
  auto [history, answer, tosses] =
      histories_.extend({v, past.input, state.history, input, state.ports, effect.falls});
  const TurnEffects& effects = answer.effects;
  state.history = history;
  Word operations = journal(state.output);
  for (const OperationEvent& it : answer.operations) operations = journals_.extend(operations, it);
  state.output = number_of(answer.output, operations);
  for (const auto& [to, message, port] : effects.sent) {
    if (message.bits() > world_.rules.congest) {
      throw ProtocolFailure(v, "it sent a message that is longer than --congest allows");
    }
    (in_rounds_ ? state.outbox : effect.sent).push_back(number_of(v, to, !port, message));
  }
  effect.is_turn = true;
  effect.timers_set = effects.halted ? 0 : effects.timers.size();
  if (world_.pattern && effects.wake_round != Round::no_round &&
      effects.wake_round > world_.pattern->horizon) {
    throw PatternBroken{{.horizon = effects.wake_round}};
  }
  if (in_rounds_) {
    close_round(state.life, effects);
  } else {
    close_reaction(state.life, timers, input, effects, 0,
                   [](const Reaction::Timer& it) { return it.delay.count(); });
  }
  return tosses;
}

void Machines::list_timers(std::size_t earlier, Draft& draft, Transition& effect) {
  const auto is_new = [](const Timers::Timer& it) { return it.round != no_word; };
  const auto setter = [&](const Timers::Timer& it) { return is_new(it) ? no_word : it.turn; };
  std::vector<Timers::Timer> all = draft.timers.all();
  std::ranges::sort(all, {}, [&](const Timers::Timer& it) {
    return std::tuple(is_new(it), is_new(it) ? it.due : 0, it.place);
  });
  for (std::size_t i = 0; i < all.size(); ++i) {
    const bool opens_turn =
        world_.rules.powers.slow && i > 0 && setter(all[i]) != setter(all[i - 1]);
    draft.state.timers.push_back({Duration(all[i].due), number_of(all[i].value), opens_turn});
    effect.timer_origins.push_back(all[i].place + (is_new(all[i]) ? earlier : 0));
  }
}

Word Machines::number_of(VertexState state) {
  const Life& life = state.life;
  std::vector<Word> words{state.history,
                          state.output,
                          life.wake_round,
                          static_cast<Word>(life.phase) << 2U | (life.is_blank ? 2U : 0U) |
                              (life.has_crashed ? 1U : 0U),
                          static_cast<Word>(state.ports.size()),
                          static_cast<Word>(state.pending.size())};
  for (const PortEnd& end : state.ports) words.push_back(end.arc << 1U | (end.up ? 1U : 0U));
  for (const Incident& it : state.pending) words.push_back(part::of(it.kind, it.arc));
  for (const auto& [delay, value, opens_turn] : state.timers) {
    push_wide(words, delay.count());
    words.push_back(value << 1U | (opens_turn ? 1U : 0U));
  }
  words.insert(words.end(), state.outbox.begin(), state.outbox.end());
  if (const Word known = state_table_.find(words); known != no_word) return known;

  const Word number = state_table_.add(words);
  bytes_ += sizeof(VertexState) + overhead + 2 * sizeof(Word) * words.size();
  VertexState& kept = *states_.emplace_back(std::make_unique<VertexState>(state));
  state.outbox.clear();
  kept.bare = kept.outbox.empty() ? number : number_of(state);
  const bool may_retire = life.has_halted() || life.phase == Life::Phase::unstarted;
  retire(state);
  kept.retired = may_retire ? number_of(state) : no_word;
  std::vector<Word> arcs;
  for (const PortEnd& end : state.ports) arcs.push_back(end.arc);
  kept.port_order = port_orders_.add(arcs);
  return number;
}

Word Machines::number_of(const Message& message) {
  std::vector<Word> words{message ? message.bits() : no_word};
  for (std::uint32_t offset = 0; offset < message.bits(); offset += 32) {
    words.push_back(static_cast<Word>(message.peek(offset, 32)));
  }
  const Word number = message_table_.add(words);
  if (number == messages_.size()) messages_.push_back(message);
  return number;
}

Word Machines::number_of(const Output& output, Word journal) {
  const auto [place, is_new] =
      output_table_.try_emplace({output, journal}, static_cast<Word>(outputs_.size()));
  if (is_new) {
    outputs_.push_back(place->first);
    bytes_ += 2 * (overhead + to_json_text(output).size());
  }
  return place->second;
}

Word Machines::number_of(Vertex from, Vertex to, bool addressed, const Message& message) {
  const Word channel = channel_table_.add(std::array<Word, 3>{from, to, addressed ? 1U : 0U});
  const Word content = number_of(message);
  const Word number = letter_table_.add(std::array{channel, content});
  if (number == letters_.size())
    letters_.push_back({from, to, addressed, messages_[content], channel});
  return number;
}

std::vector<Word> Machines::blanks(Vertex from) const {
  std::vector<Word> firsts;
  for (const auto& [way, lies] : lies_) {
    if (std::get<0>(way) == from) firsts.push_back(lies[0]);
  }
  return firsts;
}

ProtocolTraits Machines::traits() const {
  ProtocolTraits all = histories_.traits();
  all.had_output =
      std::ranges::any_of(outputs_, [](const auto& it) { return it.first != Output(); });
  all.had_response = journals_.has_responses();
  return all;
}

std::uint64_t Machines::bytes() const {
  return bytes_ + journals_.bytes() + histories_.bytes() + turn_table_.bytes() +
         state_table_.bytes() + 2 * message_table_.bytes() + letter_table_.bytes() +
         channel_table_.bytes() + letters_.capacity() * sizeof(Letter);
}

}  // namespace locus::exploring
