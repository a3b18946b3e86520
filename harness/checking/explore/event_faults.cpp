#include <algorithm>
#include <array>

#include "locus/harness/checking/explore/event_space.hpp"

namespace locus::exploring {

void EventSpace::start_from(Vertex first, const Step& chosen) {
  catch_up_and_arrive(chosen, true);
  for (Vertex v = first; v < world_.size(); ++v) {
    const auto with = [&](Kind kind) {
      Step struck = chosen;
      struck.moves.push_back({kind, v});
      fell(struck);
      start_from(v + 1, struck);
    };
    const bool may_fail =
        (chosen.state[field::entries + v] & entry::faulty) != 0 || spare_faults(chosen.state) > 0;
    if (powers_.stop && may_fail) with(Kind::stop);
    if ((powers_.crash || powers_.amnesia) && may_be_struck(chosen.state, v))
      with(powers_.crash ? Kind::crash : Kind::amnesia);
  }
}

void EventSpace::strike(Step& step, Vertex v) {
  const Word it = step.before[field::entries + v];
  if ((it & entry::stopped) != 0 || !step.may_fail(v)) return;
  const auto suffer = [&](Kind kind) {
    step.open({kind, v});
    fell(step);
    arrive(step);
  };
  if (powers_.stop) suffer(Kind::stop);
  const auto rouse = [&](Kind kind) {
    step.open({kind, v});
    wake(step);
    catch_up_and_arrive(step);
  };
  if ((it & entry::down) != 0) rouse(Kind::recover);
  if (!may_be_struck(step.before, v)) return;
  if (powers_.crash && (it & entry::down) == 0) suffer(Kind::crash);
  if (powers_.amnesia && (it & entry::down) == 0) suffer(Kind::amnesia);
  if (may_be_corrupted(step.before, v)) rouse(Kind::corrupt);
}

bool EventSpace::may_be_corrupted(Words state, Vertex v) const {
  return powers_.corrupt && may_be_struck(state, v) && state_of(state, v).life.listens() &&
         (state[field::entries + v] & entry::absent) == 0;
}

void EventSpace::wake(Step& step) {
  Word& it = step.entry_of(step.moves.back().vertex);
  if (step.moves.back().kind == Kind::recover) {
    it ^= entry::down;
    return;
  }
  it = (it | entry::faulty) + entry::strike;
  take(step, Cause::incidents, 0, std::array{part::of(Incident::Kind::corrupt)});
}

void EventSpace::fell(Step& step) {
  const Move move = step.moves.back();
  Word& it = step.entry_of(move.vertex);
  if (move.kind == Kind::stop) {
    const Word waits = state_of(step.state, move.vertex).halted() ? 0 : entry::down;
    it = (it & ~entry::down) | waits | entry::stopped | entry::faulty;
  } else {
    it = (it | entry::down | entry::faulty) + entry::strike;
  }
  take(step,
       move.kind == Kind::stop ? Cause::stop
                               : (move.kind == Kind::crash ? Cause::crash : Cause::amnesia),
       0);
}

void EventSpace::change_network(Step& step) {
  Plan plan{{step.before.begin(), step.before.end()}, {}};
  for_each_change(plan, [&] {
    static_cast<Plan&>(step) = plan;
    step.has_turn = false;
    const auto is_lost = [&](Word it) {
      return (it & parcel::extra) == 0 && !outlasts(letter_in(it), step.before, plan);
    };
    step.state.erase(std::remove_if(step.state.begin() + static_cast<std::ptrdiff_t>(first_parcel_),
                                    step.state.end(), is_lost),
                     step.state.end());
    tell_of_changes(step.before, step, step.visitor);
    const bool has_changed = !plan.moves.empty();
    if (judge_.watches()) wake_together(step, 0, has_changed ? 1 : 0);
    if (has_changed) catch_up_and_arrive(step);
  });
}

void EventSpace::wake_together(const Step& chosen, std::uint32_t first, std::uint32_t count) {
  for (std::uint32_t place = first; place < 2 * world_.size(); ++place) {
    const Move move{place % 2 == 0 ? Kind::corrupt : Kind::recover, place / 2};
    const Word it = chosen.state[field::entries + move.vertex];
    const bool is_possible = move.kind == Kind::corrupt
                                 ? may_be_corrupted(chosen.state, move.vertex)
                                 : (it & entry::down) != 0;
    if (!is_possible || (it & entry::stopped) != 0) continue;
    Step step = chosen;
    step.moves.push_back(move);
    wake(step);
    wake_together(step, place + 1, count + 1);
    if (count > 0) catch_up_and_arrive(step);
  }
}

}  // namespace locus::exploring
