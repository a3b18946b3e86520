#include "locus/harness/checking/explore/event_space.hpp"

#include <algorithm>
#include <array>

namespace locus::exploring {

bool EventSpace::expand(Words state, Visitor& visitor) {
  Step step{{}, state, visitor, spare_faults(state) > 0, has_ended(state)};
  if (step.was_over && !is_anyone([&](Vertex v) { return may_restart(state, v); })) return false;
  if (reduces && (take_idle_letter(step) || let_one_go_first(step))) return true;
  take_turns_at(step, std::nullopt);
  if (visitor.is_calm) return false;
  for (Vertex v = 0; v < world_.size() && powers_.fails_vertices(); ++v) strike(step, v);
  if (powers_.churn || (judge_.watches() && powers_.has_strikes())) change_network(step);
  return false;
}

std::vector<Duty> EventSpace::duties_in(Words state) const {
  std::vector<Duty> all;
  for (const Word it : state.subspan(first_parcel_)) {
    if (must_arrive(state, it)) all.push_back(duty_of(parcel::letter(it)));
  }
  for (Vertex v = 0; v < world_.size(); ++v) {
    if (!state_of(state, v).timers.empty()) all.push_back(2 * v + 1);
  }
  return all;
}

std::array<Duty, 2> EventSpace::duties_done(const Moves& moves) const {
  const Transition& effect = *moves[0].effect;
  // Each timer becomes the oldest in its turn.
  const bool ends_oldest = !machines_.state(effect.from).timers.empty() &&
                           (effect.timer_origins.empty() || effect.timer_origins[0] != 0);
  return {moves[0].kind == Kind::fire ? no_word : duty_of(moves[0].detail),
          ends_oldest ? 2 * moves[0].vertex + 1 : no_word};
}

std::optional<Vertex> EventSpace::find_unhalted(Words state) const {
  const Style style = world_.protocol.style();
  for (Vertex v = 0; v < world_.size() && style == Style::events_until_halt; ++v) {
    if (is_up(state, v) && !state_of(state, v).halted() && must_halt(style, world_.problem, v))
      return v;
  }
  return std::nullopt;
}

void EventSpace::take_turns_at(Step& step, std::optional<Vertex> only) {
  const Words state = step.before;
  for (std::size_t place = first_parcel_; place < state.size(); ++place) {
    if (is_next(state, place) && (!only || *only == letter_in(state[place]).to))
      handle_parcel(step, place);
  }
  for (Vertex v = only.value_or(0); v < (only ? *only + 1 : world_.size()); ++v)
    fire_timers(step, v);
}

bool EventSpace::is_next(Words state, std::size_t place) const {
  return (place == first_parcel_ || rank_of(state[place - 1]) != rank_of(state[place])) &&
         is_up(state, letter_in(state[place]).to);
}

bool EventSpace::must_arrive(Words state, Word it) const {
  const Letter& letter = letter_in(it);
  return (it & parcel::losable) == 0 && !state_of(state, letter.to).halted() &&
         ((state[field::entries + letter.to] | state[field::entries + letter.from]) &
          entry::absent) == 0;
}

bool EventSpace::has_ended(Words state) const {
  constexpr Word unfinished = entry::stopped | entry::down;
  return !is_anyone([&](Vertex v) {
    return !state_of(state, v).halted() || (state[field::entries + v] & unfinished) == unfinished;
  });
}

void EventSpace::start(Plan plan, Visitor& visitor) {
  // The network may duplicate each.
  const std::uint32_t count = powers_.extra_lies * (powers_.duplicate ? 2 : 1);
  for (Vertex v = 0; v < world_.size(); ++v) {
    if ((plan.entry_of(v) & entry::byzantine) == 0) continue;
    for (const Word lie : machines_.blanks(v)) {
      plan.state.insert(plan.state.end(), count, parcel::of(lie, parcel::extra | parcel::losable));
    }
  }
  const std::vector<Word> whole = plan.state;
  for_each_change(plan, [&] {
    Step step{plan, whole, visitor, false, false};
    tell_of_changes(whole, step, visitor);
    start_from(0, step);
  });
}

void EventSpace::open_parcel(Step& step, std::size_t place, Kind kind, Word lie) const {
  const Word it = step.before[place];
  step.open({kind, letter_in(it).to, parcel::letter(it), lie});
  step.state.erase(step.state.begin() + static_cast<std::ptrdiff_t>(place));
}

void EventSpace::handle_parcel(Step& step, std::size_t place) {
  const Word it = step.before[place];
  const Word number = parcel::letter(it);
  // Not a reference, since the turns below may add letters.
  const Letter letter{
      letter_in(it).from, letter_in(it).to, letter_in(it).addressed, {}, letter_in(it).channel};
  const bool is_copy = (it & parcel::copy) != 0;
  const auto deliver = [&](Word arriving, Word lie) {
    const bool is_extra = (it & parcel::extra) != 0;
    do {
      open_parcel(step, place,
                  is_copy ? Kind::deliver_copy : (is_extra ? Kind::lie : Kind::deliver), lie);
      const Transition& effect = take(step, Cause::letter, arriving);
      // The traitor loses nothing by keeping a lie that changes nothing.
      const bool is_idle = effect.sent.empty() && effect.falls.empty() &&
                           step.entry_of(letter.to) == step.before[field::entries + letter.to];
      if (lie != no_word && is_idle && (is_extra || !powers_.duplicate)) return;
      arrive(step);
    } while (step.tossing.advance());
    if (!powers_.duplicate || is_copy || is_extra || step.visitor.is_calm) return;
    do {
      open_parcel(step, place, Kind::duplicate, lie);
      step.state.push_back(parcel::of(arriving, parcel::copy | parcel::losable));
      take(step, Cause::letter, arriving);
      arrive(step);
    } while (step.tossing.advance());
  };
  if (!is_copy && (step.before[field::entries + letter.from] & entry::byzantine) != 0) {
    if ((it & parcel::extra) != 0 && !needs_extra_lie(step.before, letter)) return;
    const std::vector<Word>& lies = machines_.lies(letter.from, letter.to, letter.addressed);
    for (Word lie = 0; lie < lies.size(); ++lie) deliver(lies[lie], lie);
    return;
  }
  deliver(number, no_word);
  // On a FIFO link, one that is merely never delivered would hold up those behind it.
  if (step.visitor.is_calm || (!is_fifo_ && (it & parcel::losable) != 0)) return;
  const auto drop = [&](std::optional<Vertex> blamed) {
    open_parcel(step, place, Kind::drop, no_word);
    if (blamed) step.entry_of(*blamed) |= entry::faulty;
    arrive(step);
  };
  if (powers_.loses_any) return drop(std::nullopt);
  if (powers_.loses_sent && step.may_fail(letter.from)) drop(letter.from);
  if (powers_.loses_received && step.may_fail(letter.to)) drop(letter.to);
}

bool EventSpace::needs_extra_lie(Words state, const Letter& letter) const {
  const auto is_own = [&](Word it) {
    return (it & (parcel::extra | parcel::copy)) == 0 && letter_in(it).channel == letter.channel;
  };
  return is_up(state, letter.from) && has_link(state, letter) &&
         std::ranges::none_of(state.subspan(first_parcel_), is_own);
}

bool EventSpace::has_link(Words state, const Letter& letter) const {
  return !powers_.churn || letter.addressed ||
         world_.is_up(state, *world_.graph().find_arc(letter.from, letter.to));
}

void EventSpace::fire_timers(Step& step, Vertex v) {
  const std::vector<VertexState::Timer>& timers = state_of(step.before, v).timers;
  Duration shortest = Duration::max();
  for (Word place = 0; place < timers.size(); ++place) {
    // No steady clock lets a timer overtake one that was set before it for no longer.
    if (timers[place].delay >= shortest && !timers[place].opens_turn) continue;
    shortest = timers[place].delay;
    do {
      step.open({Kind::fire, v, place});
      take(step, Cause::timer, place);
      arrive(step);
    } while (step.tossing.advance());
  }
}

void EventSpace::catch_up_and_arrive(const Step& behind, bool is_start) {
  Step step = behind;
  // A network of which only a part has started is no state to be judged.
  step.is_watched = !is_start;
  do {
    static_cast<Plan&>(step) = behind;
    for (Vertex v = 0; v < world_.size(); ++v) {
      while (is_up(step.state, v) && state_of(step.state, v).is_behind()) {
        step.moves.push_back({Kind::follow, v});
        take(step, Cause::step, 0);
      }
    }
    if (is_start && step.has_turn) hold_invariant(step.state, step.moves, step.visitor);
    arrive(step);
  } while (step.tossing.advance());
}

const Transition& EventSpace::take(Step& step, Cause cause, Word detail, Words list) {
  const Vertex v = step.moves.back().vertex;
  const Word output = state_of(step.state, v).output;
  const Transition& effect =
      befall(v, step.entry_of(v), cause, detail, list, step.moves, step.visitor, &step.tossing);
  step.moves.back().effect = &effect;
  if (!effect.is_turn) return effect;
  step.has_turn = true;
  const bool lies = (step.entry_of(v) & entry::byzantine) != 0;
  for (const Word letter : effect.sent) {
    if (!has_link(step.state, machines_.letter(letter))) continue;
    const Word flags = powers_.loses_any || lies ? parcel::losable : 0;
    step.state.push_back(parcel::of(lies ? machines_.blank_for(letter) : letter, flags));
  }
  if (step.is_watched && machines_.state(effect.state).output != output) {
    hold_invariant(step.state, step.moves, step.visitor);
  }
  return effect;
}

bool EventSpace::tidy(std::vector<Word>& state) const {
  Word* const words = state.data();
  std::size_t end = first_parcel_;
  bool any_must_arrive = false;
  for (std::size_t i = first_parcel_, size = state.size(); i < size; ++i) {
    Word it = words[i];
    const Letter& letter = letter_in(it);
    const Word receiver = words[field::entries + letter.to];
    const Word sender = words[field::entries + letter.from];
    const VertexState& reader = machines_.state(entry::state(receiver));
    if (reader.history == no_word) continue;
    // Nobody need send again what is lost on a raw link, was for one who is absent, or was sent
    // by one who has stopped.
    const bool is_unheard = (is_raw_ && (receiver & entry::down) != 0) ||
                            (!is_fifo_ && (receiver & entry::absent) != 0);
    if (is_unheard || (sender & entry::stopped) != 0) it |= parcel::losable;
    any_must_arrive = any_must_arrive || must_arrive(state, it);
    std::size_t place = end++;
    for (; place > first_parcel_ && rank_of(words[place - 1]) > rank_of(it); --place) {
      words[place] = words[place - 1];
    }
    words[place] = it;
  }
  state.resize(end);
  return any_must_arrive;
}

void EventSpace::arrive(Step& step) {
  for (Vertex v = 0; v < world_.size() && powers_.restarts(); ++v) {
    const VertexState& it = state_of(step.state, v);
    if (it.halted() && !may_restart(step.state, v))
      step.entry_of(v) = entry::of(it.retired, step.entry_of(v));
  }
  bool is_quiet = !tidy(step.state) && !is_anyone_down(step.state);
  for (Vertex v = 0; is_quiet && v < world_.size(); ++v)
    is_quiet = state_of(step.state, v).timers.empty();
  if (is_quiet && find_unhalted(step.state)) {
    throw Flaw{"a vertex has not halted, and no message or timer will come", step.moves, true};
  }
  // A fault that comes when all have halted is none of the run's, unless somebody then restarts.
  const bool is_over = has_ended(step.state);
  if (is_over ? !step.was_over || step.has_turn : is_quiet)
    check_ending(step.state, step.moves, step.visitor);
  step.visitor.reach(step.state, step.moves);
}

std::unique_ptr<Space> make_event_space(const World& world) {
  return std::make_unique<EventSpace>(world);
}

}  // namespace locus::exploring
