#include "locus/harness/checking/explore/machines.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <set>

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

}  // namespace

Habits& Habits::operator|=(const Habits& more) {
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
      puppets_(world, states_, false) {
  number_of(Output());
  number_of(Pose());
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

Word Machines::first_pose(Vertex v, std::uint32_t input) {
  if (const auto found = first_poses_.find({v, input}); found != first_poses_.end()) {
    return found->second;
  }
  const LocalState first{.vertex = v, .input = input};
  const Word output = number_of(puppets_.create(first, static_cast<Word>(states_.size())));
  return first_poses_[{v, input}] =
             number_of(Pose{.state = number_state(first, false), .output = output});
}

const Effect& Machines::effect(Words turn, bool may_learn) {
  if (const Word known = turn_table_.find(turn); known != no_word) return *effects_[known];
  if (!may_learn) throw Unlearnt();
  Effect learnt;
  try {
    learnt = learn(turn);
  } catch (const ProtocolFailure& failure) {
    learnt.error = fmt::format("vertex {}: {}", printable(world_.graph().name(failure.vertex)),
                               failure.what());
  }
  turn_table_.add(turn);
  bytes_ += sizeof(Effect) + overhead + sizeof(Word) * learnt.sent.size();
  return *effects_.emplace_back(std::make_unique<Effect>(std::move(learnt)));
}

Effect Machines::learn(Words turn) {
  const Word parent = pose(turn[part::pose]).state;
  const LocalState& before = states_[parent];
  const Vertex v = before.vertex;
  LocalState state{v, before.input, parent, prod_of(turn), before.turns + 1};
  const Deeds deeds = puppets_.act(parent, state.prod);
  check_sends(v, deeds);
  if (twins_ && !habits_.read_clock) {
    try {
      habits_.read_clock = twins_->act(parent, state.prod) != deeds;
    } catch (const ProtocolFailure&) {
      habits_.read_clock = true;
    }
  }

  const bool is_last =
      deeds.halted || (in_rounds_ && turn[part::detail] >= world_.rules.last_round);
  Pose after{.state = number_state(std::move(state), is_last), .output = number_of(deeds.output)};
  if (deeds.halted) {
    after.state = no_word;
  } else {
    after.wake_round = deeds.wake_round;
    after.down_ports = turn[part::down_ports];
  }
  Effect effect;
  for (const Deeds::Sent& sent : deeds.sent) {
    (in_rounds_ ? after.outbox : effect.sent)
        .push_back(number_of(v, sent.to, sent.addressed, sent.message));
  }
  if (!in_rounds_ && !deeds.halted) set_timers(turn, deeds, after, effect);
  effect.pose = number_of(std::move(after));
  return effect;
}

Prod Machines::prod_of(Words turn) const {
  using Kind = Stimulus::Kind;
  const Graph& graph = world_.graph();
  const RunSetup setup = world_.setup(world_.problem);
  const Vertex v = states_[pose(turn[part::pose]).state].vertex;
  const auto port_of = [&](const Letter& it) {
    return static_cast<Port>(*graph.find_arc(v, it.from) - graph.first_arc(v));
  };
  const auto cause = static_cast<Cause>(turn[part::cause]);
  const Pose& before = pose(turn[part::pose]);
  Prod prod{.restarts = cause == Cause::amnesia, .down_ports = turn[part::down_ports]};
  std::vector<Stimulus>& stimuli = prod.stimuli;
  const auto tell_of_ports = [&](Kind kind, Word ports) {
    for (; ports != 0 && !prod.restarts; ports &= ports - 1) {
      stimuli.push_back({kind, static_cast<Port>(std::countr_zero(ports))});
    }
  };
  tell_of_ports(Kind::link_down, prod.down_ports & ~before.down_ports);
  tell_of_ports(Kind::link_up, before.down_ports & ~prod.down_ports);
  if (cause == Cause::corrupt) stimuli.push_back({Kind::corrupt});
  if (cause == Cause::recovery) stimuli.push_back({Kind::recovery});
  if (cause == Cause::timer) {
    stimuli.push_back(
        {.kind = Kind::timer, .message = messages_[before.timers[turn[part::detail]].value]});
  }
  if (cause == Cause::letter) {
    const Letter& it = letter(turn[part::detail]);
    stimuli.push_back(it.addressed ? Stimulus{Kind::receive, 0, setup.id_of(it.from), it.message}
                                   : Stimulus{Kind::message, port_of(it), 0, it.message});
  }
  if (!in_rounds_ && stimuli.empty()) stimuli.push_back({Kind::start});
  if (!in_rounds_) return prod;
  prod.round = turn[part::detail];
  prod.inbox.resize(graph.degree(v));
  for (const Word number : turn.subspan(part::letters)) {
    if (const Letter& it = letter(number); it.addressed) {
      prod.received.push_back({setup.id_of(it.from), it.message, it.from});
    } else {
      prod.inbox[port_of(it)] = it.message;
    }
  }
  std::ranges::sort(prod.received, {}, &Addressed::id);
  return prod;
}

void Machines::check_sends(Vertex v, const Deeds& deeds) const {
  std::set<Vertex> addressees;
  for (const Deeds::Sent& sent : deeds.sent) {
    if (sent.message.bits() > world_.rules.congest) {
      throw ProtocolFailure(v, "it sent a message that is longer than --congest allows");
    }
    if (in_rounds_ && sent.addressed && !addressees.insert(sent.to).second) {
      throw ProtocolFailure(v, "it sent twice to one identifier in one round");
    }
  }
}

Word Machines::number_state(LocalState state, bool is_last) {
  auto number = static_cast<Word>(states_.size());
  if (branches_ || is_last) {
    const std::optional<StateDigest> seen = puppets_.digest(state);
    if (!seen && world_.rules.is_hosted) habits_.coins_are_known = false;
    if (!seen && !in_rounds_ && !twins_) twins_.emplace(world_, states_, true);
    if (seen) {
      habits_.used_coins |= seen->used_coins;
      habits_.read_clock |= seen->read_clock && !in_rounds_;
    }
    if (seen && !seen->digest.empty()) {
      const std::string key = fmt::format("{} {} {}", state.vertex, state.input, seen->digest);
      number = state_of_digest_.try_emplace(key, number).first->second;
    } else {
      habits_.replayed |= branches_;
    }
  }
  puppets_.note(state, number);
  if (twins_ && state.parent != no_word && !habits_.read_clock) twins_->note(state, number);
  if (number < states_.size()) return number;
  bytes_ += sizeof(LocalState) + 2 * overhead + sizeof(Stimulus) * state.prod.stimuli.size() +
            sizeof(Message) * state.prod.inbox.size() +
            sizeof(Addressed) * state.prod.received.size();
  states_.push_back(std::move(state));
  return number;
}

void Machines::set_timers(Words turn, const Deeds& deeds, Pose& after, Effect& effect) {
  const auto cause = static_cast<Cause>(turn[part::cause]);
  const std::vector<Pose::Timer>& earlier = pose(turn[part::pose]).timers;
  const bool has_crashed = cause == Cause::recovery || cause == Cause::amnesia;
  std::uint32_t place = 0;
  for (; place < earlier.size(); ++place) {
    if (has_crashed || (cause == Cause::timer && place == turn[part::detail]) ||
        std::ranges::count(deeds.cancelled, messages_[earlier[place].value]) > 0) {
      continue;
    }
    after.timers.push_back(earlier[place]);
    effect.timer_origins.push_back(place);
  }
  for (const auto& [delay, value] : deeds.timers) {
    after.timers.push_back({delay, number_of(value)});
    effect.timer_origins.push_back(place++);
    ++effect.timers_set;
  }
}

Word Machines::number_of(Pose pose) {
  std::vector<Word> words{pose.state, pose.output, pose.wake_round, pose.down_ports};
  for (const auto& [delay, value] : pose.timers) {
    push_wide(words, delay.count());
    words.push_back(value);
  }
  words.insert(words.end(), pose.outbox.begin(), pose.outbox.end());
  if (const Word known = pose_table_.find(words); known != no_word) return known;
  pose.bare = pose.outbox.empty()
                  ? pose_table_.size()
                  : number_of(Pose{pose.state, pose.output, pose.wake_round, pose.down_ports});
  bytes_ += sizeof(Pose) + overhead + sizeof(Word) * words.size();
  poses_.push_back(std::make_unique<Pose>(std::move(pose)));
  return pose_table_.add(words);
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

Habits Machines::habits() const {
  Habits all = habits_;
  all.used_coins |= puppets_.used_coins();
  all.had_output = outputs_.size() > 1;
  return all;
}

std::uint64_t Machines::bytes() const {
  return bytes_ + turn_table_.bytes() + pose_table_.bytes() + 2 * message_table_.bytes() +
         letter_table_.bytes() + channel_table_.bytes() + letters_.capacity() * sizeof(Letter);
}

}  // namespace locus::exploring
