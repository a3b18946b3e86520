#include "locus/harness/checking/explore/machines.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "locus/actors/vertex/take_turns.hpp"
#include "locus/models/base/text.hpp"

namespace locus::exploring {
namespace {

/// What the allocator and the containers take for an object with a few lists.
constexpr std::uint64_t overhead = 96;

void push_wide(std::vector<Word>& words, std::uint64_t value) {
  words.push_back(static_cast<Word>(value));
  words.push_back(static_cast<Word>(value >> 32U));
}

}  // namespace

ProtocolTraits& ProtocolTraits::operator|=(const ProtocolTraits& more) {
  used_coins |= more.used_coins;
  coins_are_known &= more.coins_are_known;
  read_clock |= more.read_clock;
  had_output |= more.had_output;
  replayed |= more.replayed;
  return *this;
}

Machines::Machines(const World& world)
    : world_(world),
      in_rounds_(world.protocol.style() == Style::rounds),
      branches_(!in_rounds_ || world.rules.powers.fails_vertices() || world.case_count() > 1),
      replayer_(world, histories_, false) {
  number_of(Output());
  number_of(VertexState());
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

Word Machines::first_state(Vertex v, std::uint32_t input) {
  if (const auto found = first_states_.find({v, input}); found != first_states_.end()) {
    return found->second;
  }
  const History first{.vertex = v, .input = input};
  const Word output = number_of(replayer_.create(first, static_cast<Word>(histories_.size())));
  return first_states_[{v, input}] =
             number_of(VertexState{.history = number_state(first, false), .output = output});
}

const Transition& Machines::effect(Words turn, bool may_learn) {
  if (const Word known = turn_table_.find(turn); known != no_word) return *effects_[known];
  if (!may_learn) throw Unlearnt();
  Transition learnt;
  try {
    learnt = learn(turn);
  } catch (const ProtocolFailure& failure) {
    learnt.error = fmt::format("vertex {}: {}", printable(world_.graph().name(failure.vertex)),
                               failure.what());
  }
  turn_table_.add(turn);
  bytes_ += sizeof(Transition) + overhead + sizeof(Word) * learnt.sent.size();
  return *effects_.emplace_back(std::make_unique<Transition>(std::move(learnt)));
}

Transition Machines::learn(Words turn) {
  const VertexState& before = state(turn[part::state]);
  const History& past = histories_[before.history];
  const Vertex v = past.vertex;
  const std::uint32_t turns = past.parent == no_word ? 0 : past.turn.number + 1;
  History next{v,
               past.input,
               before.history,
               {v, in_rounds_ ? turn[part::detail] : turns},
               turn[part::down_ports]};
  VertexState after{.life = before.life, .down_ports = next.down_ports};
  Timers timers;
  if (!prepare(turn, after.life, timers, next.turn)) return {.state = before.bare};

  const auto result = replayer_.act(next);
  const TurnEffects& effects = result.first;
  if (twins_ && !traits_.read_clock) {
    try {
      traits_.read_clock = twins_->act(next) != result;
    } catch (const ProtocolFailure&) {
      traits_.read_clock = true;
    }
  }
  Transition effect;
  for (const auto& [to, message, port] : effects.sent) {
    if (message.bits() > world_.rules.congest) {
      throw ProtocolFailure(v, "it sent a message that is longer than --congest allows");
    }
    (in_rounds_ ? after.outbox : effect.sent).push_back(number_of(v, to, !port, message));
  }
  if (in_rounds_) {
    close_round(after.life, effects);
  } else {
    close_reaction(after.life, timers, next.turn, effects, 0,
                   [](const Reaction::Timer& it) { return it.delay.count(); });
    list_timers(timers, before.timers.size(), after, effect);
    effect.timers_set = effects.halted ? 0 : effects.timers.size();
  }
  const bool is_last =
      effects.halted || (in_rounds_ && next.turn.number >= world_.rules.last_round);
  after.history = number_state(std::move(next), is_last);
  after.output = number_of(result.second);
  if (effects.halted) after = {.output = after.output, .outbox = std::move(after.outbox)};
  effect.state = number_of(std::move(after));
  return effect;
}

bool Machines::prepare(Words turn, Life& life, Timers& timers, TurnInput& input) const {
  using Kind = Stimulus::Kind;
  const Graph& graph = world_.graph();
  const RunSetup setup = world_.setup(world_.problem);
  const auto arrival = [&](Word number) {
    const Letter& it = letter(number);
    PeerMessage message{it.from, it.message};
    if (!it.addressed) message.port = *graph.find_arc(it.to, it.from) - graph.first_arc(it.to);
    return message;
  };
  const auto cause = static_cast<Cause>(turn[part::cause]);
  const VertexState& before = state(turn[part::state]);
  const auto tell_of_ports = [&](Kind kind, Word ports) {
    for (; ports != 0; ports &= ports - 1) {
      input.notices.push_back({kind, static_cast<Port>(std::countr_zero(ports))});
    }
  };
  tell_of_ports(Kind::link_down, turn[part::down_ports] & ~before.down_ports);
  tell_of_ports(Kind::link_up, before.down_ports & ~turn[part::down_ports]);
  if (cause == Cause::corrupt) input.notices.push_back({Kind::corrupt});
  if (cause == Cause::amnesia) forget(life);
  if (in_rounds_) {
    for (const Word number : turn.subspan(part::letters)) input.received.push_back(arrival(number));
    std::ranges::sort(input.received, {}, [&](const PeerMessage& it) {
      return std::pair(!it.port, it.port ? *it.port : setup.id_of(it.peer));
    });
    return open_round(life, input) == Step::taken;
  }
  for (std::uint32_t place = 0; place < before.timers.size(); ++place) {
    const auto& [delay, value] = before.timers[place];
    if (cause == Cause::timer && place == turn[part::detail]) {
      input.stimulus = {.kind = Kind::timer, .message = messages_[value]};
    } else {
      timers.set(
          {.due = delay.count(), .turn = no_word, .place = place, .value = messages_[value]});
    }
  }
  if (cause == Cause::letter) receive(input, arrival(turn[part::detail]), setup);
  if (const auto notices = std::exchange(input.notices, {}); !notices.empty())
    input.stimulus = notices[0];
  if (cause == Cause::recovery || cause == Cause::amnesia) crash(life, timers);
  return life.listens() && !life.has_crashed ? true : resume(life, timers, input);
}

Word Machines::number_state(History state, bool is_last) {
  auto number = static_cast<Word>(histories_.size());
  if (branches_ || is_last) {
    const std::optional<StateDigest> seen = replayer_.digest(state);
    if (!seen && world_.rules.is_hosted) traits_.coins_are_known = false;
    if (!seen && !in_rounds_ && !twins_) twins_.emplace(world_, histories_, true);
    if (seen) {
      traits_.used_coins |= seen->used_coins;
      traits_.read_clock |= seen->read_clock && !in_rounds_;
    }
    if (seen && !seen->digest.empty()) {
      const std::string key = fmt::format("{} {} {}", state.vertex, state.input, seen->digest);
      number = state_of_digest_.try_emplace(key, number).first->second;
    } else {
      traits_.replayed |= branches_;
    }
  }
  replayer_.note(state, number);
  if (twins_ && state.parent != no_word && !traits_.read_clock) twins_->note(state, number);
  if (number < histories_.size()) return number;
  bytes_ += sizeof(History) + 2 * overhead + sizeof(Stimulus) * state.turn.notices.size() +
            sizeof(PeerMessage) * state.turn.received.size();
  histories_.push_back(std::move(state));
  return number;
}

void Machines::list_timers(const Timers& timers, std::size_t earlier, VertexState& after,
                           Transition& effect) {
  std::vector<Timers::Timer> all = timers.all();
  std::ranges::sort(all, {}, [](const Timers::Timer& it) {
    return std::tuple(it.turn != no_word, it.turn != no_word ? it.due : 0, it.place);
  });
  for (const Timers::Timer& it : all) {
    after.timers.push_back({Duration(it.due), number_of(it.value)});
    effect.timer_origins.push_back(it.place + (it.turn == no_word ? 0 : earlier));
  }
}

Word Machines::number_of(VertexState state) {
  std::vector<Word> words{state.history, state.output, static_cast<Word>(state.life.phase),
                          state.life.wake_round, state.down_ports};
  for (const auto& [delay, value] : state.timers) {
    push_wide(words, delay.count());
    words.push_back(value);
  }
  words.insert(words.end(), state.outbox.begin(), state.outbox.end());
  if (const Word known = state_table_.find(words); known != no_word) return known;
  state.bare =
      state.outbox.empty()
          ? state_table_.size()
          : number_of(VertexState{state.history, state.output, state.life, state.down_ports});
  bytes_ += sizeof(VertexState) + overhead + sizeof(Word) * words.size();
  states_.push_back(std::make_unique<VertexState>(std::move(state)));
  return state_table_.add(words);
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

Word Machines::number_of(const Output& output) {
  const auto [place, is_new] =
      output_table_.try_emplace(output, static_cast<Word>(outputs_.size()));
  if (is_new) {
    outputs_.push_back(output);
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

ProtocolTraits Machines::traits() const {
  ProtocolTraits all = traits_;
  all.used_coins |= replayer_.used_coins();
  all.had_output = outputs_.size() > 1;
  return all;
}

std::uint64_t Machines::bytes() const {
  return bytes_ + turn_table_.bytes() + state_table_.bytes() + 2 * message_table_.bytes() +
         letter_table_.bytes() + channel_table_.bytes() + letters_.capacity() * sizeof(Letter);
}

}  // namespace locus::exploring
