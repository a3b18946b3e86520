#include "locus/harness/checking/explore/space.hpp"

#include <algorithm>

#include "locus/harness/checking/explore/global_state.hpp"

namespace locus::exploring {

void Space::begin(Visitor& visitor) {
  const Vertex size = world_.size();
  const std::uint32_t most_traitors = powers_.lies.empty() ? 0 : std::min(powers_.max_faulty, size);
  for (std::uint32_t traitors = 0; traitors <= most_traitors; ++traitors) {
    for (std::uint32_t which = 0, cases = world_.case_count(); which < cases; ++which) {
      Tossing tossing;
      do {
        Plan plan = create(which, tossing);
        choose(plan.state, traitors, entry::faulty | entry::byzantine, [&] {
          Moves moves = plan.moves;
          for (Vertex v = 0; v < size; ++v) {
            if ((plan.entry_of(v) & entry::byzantine) != 0)
              moves.push_back({Move::Kind::betray, v});
          }
          start({plan.state, std::move(moves)}, visitor);
        });
      } while (tossing.advance());
    }
  }
}

Space::Plan Space::create(std::uint32_t which_case, Tossing& tossing) {
  Plan plan{{which_case, 0, 0}, {{.kind = Move::Kind::begin, .detail = which_case}}};
  const std::vector<std::uint32_t> inputs = world_.choices_in(which_case);
  for (Vertex v = 0; v < world_.size(); ++v) {
    const Transition& effect = tossing.pick(&machines_.first_state(v, inputs[v]));
    if (!effect.falls.empty()) plan.moves.push_back(toss_of(v, effect));
    if (!effect.error.empty()) throw Flaw{effect.error, plan.moves};
    plan.state.push_back(entry::of(effect.state, 0));
  }
  plan.state.resize(world_.first_parcel(), gap::unused);
  return plan;
}

void Space::choose(std::vector<Word>& state, std::uint32_t count, Word flags,
                   const std::function<void()>& use, Vertex from) const {
  if (count == 0) return use();
  for (Vertex v = from; v + count <= world_.size(); ++v) {
    Word& it = state[field::entries + v];
    if ((it & entry::faulty) != 0) continue;
    it ^= flags;
    choose(state, count - 1, flags, use, v + 1);
    it ^= flags;
  }
}

std::uint32_t Space::spare_faults(Words state) const {
  std::uint32_t spare = std::min(powers_.max_faulty, world_.size());
  for (const Word it : state.subspan(field::entries, world_.size())) spare -= it & entry::faulty;
  return spare;
}

bool Space::may_be_struck(Words state, Vertex v) const {
  const Word it = state[field::entries + v];
  return powers_.has_strikes() && entry::strikes(it) < powers_.strikes * powers_.parts &&
         ((it & entry::faulty) != 0 || spare_faults(state) > 0);
}

bool Space::may_restart(Words state, Vertex v) const {
  const Word it = state[field::entries + v];
  if ((it & entry::stopped) != 0 || state_of(state, v).history == no_word) return false;
  return (it & entry::absent) != 0 || (powers_.restarts() && may_be_struck(state, v));
}

const Transition& Space::befall(Vertex v, Word& it, Cause cause, Word detail, Words list,
                                const Moves& moves, const Visitor& visitor, Tossing* tossing) {
  const std::array head{entry::state(it), static_cast<Word>(cause), detail};
  std::vector<Word> whole;
  if (!list.empty()) {
    whole.assign(head.begin(), head.end());
    whole.insert(whole.end(), list.begin(), list.end());
  }
  const Transition& first =
      machines_.effect(list.empty() ? Words(head) : Words(whole), visitor.may_learn);
  const Transition& effect = tossing != nullptr ? tossing->pick(&first) : first;
  if (!effect.error.empty()) {
    Moves all = moves;
    all.push_back(toss_of(v, effect));
    throw Flaw{effect.error, all};
  }
  it = entry::of(effect.state, it);
  return effect;
}

ProtocolTraits Space::traits() const {
  ProtocolTraits all = machines_.traits();
  all.checker_read_clock = judge_.read_clock();
  return all;
}

void Space::hold_invariant(std::vector<Word>& state, const Moves& moves, const Visitor& visitor) {
  if (!judge_.watches()) return;
  const Judge::Verdict& verdict = judge_.invariant(state, visitor.may_learn);
  if (verdict.complaint) throw Flaw{*verdict.complaint, moves};
  state[field::memory] = verdict.memory;
}

void Space::check_ending(Words state, const Moves& moves, const Visitor& visitor) {
  if (visitor.is_calm) return;
  const Judge::Verdict& verdict = judge_.check(state, visitor.may_learn);
  if (verdict.complaint && minds_endings) throw Flaw{*verdict.complaint, moves, true};
}

}  // namespace locus::exploring
