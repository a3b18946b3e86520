#include <vector>

#include "locus/harness/checking/explore/event_space.hpp"

namespace locus::exploring {

/// Sees whether all the moves that it is shown are made only so often in any run, and unseen.
struct EventSpace::Trial final : Visitor {
  Trial(const EventSpace& owner, const Visitor& real)
      : Visitor(real.may_learn, true), space(owner) {
    is_calm = real.is_calm;
  }
  void reach(Words /*state*/, const Moves& moves) override {
    if (moves[0].kind == Kind::drop) return;
    const Transition& effect = *moves[0].effect;
    const Machines& machines = space.machines_;
    const bool is_seen = machines.state(effect.from).output != machines.state(effect.state).output;
    passes &= !effect.recurs && !(is_seen && space.judge_.watches());
  }

  const EventSpace& space;
  bool passes = true;
};

bool EventSpace::take_idle_letter(Step& step) {
  for (std::size_t place = first_parcel_; place < step.before.size(); ++place) {
    const Word it = step.before[place];
    if (!is_next(step.before, place) ||
        !outlook_.is_idle(step.before, parcel::letter(it), step.visitor.may_learn))
      continue;
    open_parcel(step, place, (it & parcel::copy) != 0 ? Kind::deliver_copy : Kind::deliver,
                no_word);
    take(step, Cause::letter, parcel::letter(it));
    arrive(step);
    return true;
  }
  return false;
}

bool EventSpace::let_one_go_first(Step& step) {
  const Words state = step.before;
  const auto may_fail = [&](Vertex v) {
    return step.may_fail(v) && (state[field::entries + v] & entry::stopped) == 0;
  };
  if (powers_.fails_vertices() && is_anyone(may_fail)) return false;
  const std::vector<bool> may_get_more = outlook_.may_get_more(state);
  std::vector<bool> has_letter(world_.size());
  for (const Word it : state.subspan(first_parcel_)) {
    if (!may_get_more[letter_in(it).to] && must_arrive(state, it))
      has_letter[letter_in(it).to] = true;
  }
  for (Vertex v = 0; v < world_.size(); ++v) {
    if (may_get_more[v] || (!has_letter[v] && state_of(state, v).timers.empty())) continue;
    Trial trial(*this, step.visitor);
    Step tried{{}, state, trial, step.has_spare, step.was_over};
    take_turns_at(tried, v);
    if (!trial.passes) continue;
    take_turns_at(step, v);
    return true;
  }
  return false;
}

}  // namespace locus::exploring
