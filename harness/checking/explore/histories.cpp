#include "locus/harness/checking/explore/histories.hpp"

#include <fmt/core.h>

#include "locus/harness/checking/explore/audit.hpp"

namespace locus::exploring {

ProtocolTraits& ProtocolTraits::operator|=(const ProtocolTraits& more) {
  used_coins |= more.used_coins;
  coins_are_known &= more.coins_are_known;
  read_ids |= more.read_ids;
  read_clock |= more.read_clock;
  checker_read_clock |= more.checker_read_clock;
  had_output |= more.had_output;
  had_response |= more.had_response;
  replayed |= more.replayed;
  return *this;
}

Histories::Histories(const World& world)
    : world_(world),
      in_rounds_(world.in_rounds()),
      branches_(!in_rounds_ || world.rules.powers.does_anything() || world.case_count() > 1 ||
                world.rules.each_coin || world.pattern),
      replayer_(world, states_, false) {}

Histories::Extension Histories::extend(History next) {
  Answer answer = replayer_.act(next);
  const bool has_twin = twins_ && !traits_.read_clock && next.parent != no_word;
  try {
    if (has_twin) traits_.read_clock = twins_->act(next) != answer;
  } catch (const ProtocolFailure&) {
    traits_.read_clock = true;
  }
  const bool is_last =
      answer.effects.halted || (in_rounds_ && next.turn.number >= world_.rules.last_round);
  std::vector<Toss> tosses;
  const Word number = next.number = number_of(next, is_last, tosses);
  next.answer = branches_ ? hash_of(answer) : 0;
  replayer_.note(next);
  if (has_twin && !traits_.read_clock) twins_->note(next);
  // Beside the lists themselves, about what the allocator and the containers take.
  bytes_ += sizeof(History) + 192 + sizeof(Stimulus) * next.turn.notices.size() +
            sizeof(PeerMessage) * next.turn.received.size() + sizeof(PortEnd) * next.ports.size();
  (number < states_.size() ? merged_ : states_).push_back(std::move(next));
  return {number, std::move(answer), std::move(tosses)};
}

Word Histories::number_of(const History& state, bool is_last, std::vector<Toss>& tosses) {
  const auto fresh = static_cast<Word>(states_.size());
  if (!branches_ && !is_last) return fresh;
  const std::optional<StateDigest> seen = replayer_.digest(state);
  if (seen) {
    const auto [horizon, period] = seen->rounds;
    if (world_.pattern && (period == 0 || horizon > world_.pattern->horizon ||
                           world_.pattern->period % period != 0)) {
      throw PatternBroken{seen->rounds};
    }
    tosses = seen->tosses;
    traits_.used_coins |= !tosses.empty();
    traits_.used_coins |= seen->used_coins;
    traits_.read_ids |= seen->read_ids;
    traits_.read_clock |= seen->read_clock && !in_rounds_;
  } else {
    traits_.coins_are_known &= !world_.rules.is_hosted;
    traits_.read_ids |= world_.rules.may_read_ids;
    if (!in_rounds_ && !twins_) twins_.emplace(world_, states_, true);
  }
  if (!seen || seen->digest.empty() || !world_.merges) {
    traits_.replayed |= branches_;
    return fresh;
  }
  // Nothing may be merged with a first state, which is made and not reached.
  const std::string key = fmt::format("{} {} {} {}", state.vertex, state.input,
                                      state.parent == no_word ? fresh : no_word, seen->digest);
  return state_of_digest_.try_emplace(key, fresh).first->second;
}

bool Histories::passes_audit(const Monitor& monitor) {
  return !branches_ || !world_.rules.is_users || audit(states_, merged_, replayer_, monitor);
}

ProtocolTraits Histories::traits() const {
  ProtocolTraits all = traits_;
  all.used_coins |= replayer_.used_coins();
  // The sender of an addressed message is known by its identifier.
  all.read_ids = (all.read_ids || world_.problem.reach_all) && world_.problem.ids != Ids::none;
  return all;
}

}  // namespace locus::exploring
