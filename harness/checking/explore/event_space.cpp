#include <algorithm>
#include <array>

#include "locus/harness/checking/explore/global_state.hpp"
#include "locus/harness/checking/explore/outlook.hpp"
#include "locus/harness/checking/explore/space.hpp"

namespace locus::exploring {
namespace {

/// A state holds the letters on their way in a fixed order, so orders of events that differ only
/// in turns of different vertices lead to the same one.
class EventSpace final : public Space {
 public:
  using Space::Space;

  bool expand(Words state, Visitor& visitor) override {
    Step step{{}, state, visitor, spare_faults(state) > 0, has_ended(state)};
    if (step.was_over && !is_anyone([&](Vertex v) { return may_restart(state, v); })) return false;
    if (reduces && (take_idle_letter(step) || let_one_go_first(step))) return true;
    take_turns_at(step, std::nullopt);
    if (visitor.is_calm) return false;
    for (Vertex v = 0; v < world_.size() && powers_.fails_vertices(); ++v) strike(step, v);
    if (powers_.churn || (judge_.watches() && powers_.has_strikes())) change_network(step);
    return false;
  }

  bool review() override { return outlook_.review(); }
  bool may_loop() const override { return outlook_.has_loops(); }
  bool may_recur(Words state) const override { return !is_anyone_down(state); }

  std::vector<Duty> duties_in(Words state) const override {
    std::vector<Duty> all;
    for (const Word it : state.subspan(first_parcel_)) {
      if (must_arrive(state, it)) all.push_back(duty_of(parcel::letter(it)));
    }
    for (Vertex v = 0; v < world_.size(); ++v) {
      if (!state_of(state, v).timers.empty()) all.push_back(2 * v + 1);
    }
    return all;
  }

  std::array<Duty, 2> duties_done(const Moves& moves) const override {
    const Transition& effect = *moves[0].effect;
    // Each timer becomes the oldest in its turn.
    const bool ends_oldest = !machines_.state(effect.from).timers.empty() &&
                             (effect.timer_origins.empty() || effect.timer_origins[0] != 0);
    return {moves[0].kind == Kind::fire ? no_word : duty_of(moves[0].detail),
            ends_oldest ? 2 * moves[0].vertex + 1 : no_word};
  }

  std::optional<Vertex> find_unhalted(Words state) const override {
    const Style style = world_.protocol.style();
    for (Vertex v = 0; v < world_.size() && style == Style::events_until_halt; ++v) {
      if (is_up(state, v) && !state_of(state, v).halted() && must_halt(style, world_.problem, v))
        return v;
    }
    return std::nullopt;
  }

 private:
  using Kind = Move::Kind;

  /// The work on one state.
  struct Step : Plan {
    Words before;
    Visitor& visitor;
    bool has_spare;
    /// All had halted. Then the run goes on only if somebody starts afresh.
    bool was_over;
    bool has_turn = false;
    bool is_watched = true;
    Tossing tossing;

    /// Starts on a state that follows.
    void open(const Move& move) {
      state.assign(before.data(), before.data() + before.size());
      moves.assign(1, move);
      has_turn = false;
    }
    bool may_fail(Vertex v) const {
      return has_spare || (before[field::entries + v] & entry::faulty) != 0;
    }
  };

  /// Sees whether all the moves that it is shown are made only so often in any run, and unseen.
  struct Trial final : Visitor {
    Trial(const EventSpace& owner, const Visitor& real)
        : Visitor(real.may_learn, true), space(owner) {
      is_calm = real.is_calm;
    }
    void reach(Words /*state*/, const Moves& moves) override {
      if (moves[0].kind == Kind::drop) return;
      const Transition& effect = *moves[0].effect;
      const Machines& machines = space.machines_;
      const bool is_seen =
          machines.state(effect.from).output != machines.state(effect.state).output;
      passes &= !effect.recurs && !(is_seen && space.judge_.watches());
    }

    const EventSpace& space;
    bool passes = true;
  };

  /// Those of one vertex, or of all.
  void take_turns_at(Step& step, std::optional<Vertex> only) {
    const Words state = step.before;
    for (std::size_t place = first_parcel_; place < state.size(); ++place) {
      if (is_next(state, place) && (!only || *only == letter_in(state[place]).to))
        handle_parcel(step, place);
    }
    for (Vertex v = only.value_or(0); v < (only ? *only + 1 : world_.size()); ++v)
      fire_timers(step, v);
  }

  bool is_next(Words state, std::size_t place) const {
    return (place == first_parcel_ || rank_of(state[place - 1]) != rank_of(state[place])) &&
           is_up(state, letter_in(state[place]).to);
  }

  /// It makes no difference when such a letter comes, so it comes at once.
  bool take_idle_letter(Step& step) {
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

  /// Every run can be put in an order that begins with a turn of a vertex which is bound to take
  /// one, and for which nothing new can come before that.
  bool let_one_go_first(Step& step) {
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

  Duty duty_of(Word letter) const {
    return 2 * (is_fifo_ ? machines_.letter(letter).channel : letter);
  }
  bool must_arrive(Words state, Word it) const {
    const Letter& letter = letter_in(it);
    return (it & parcel::losable) == 0 && !state_of(state, letter.to).halted() &&
           ((state[field::entries + letter.to] | state[field::entries + letter.from]) &
            entry::absent) == 0;
  }

  static bool is_up(Words state, Vertex v) {
    return (state[field::entries + v] & (entry::stopped | entry::down | entry::absent)) == 0;
  }
  bool has_ended(Words state) const {
    constexpr Word unfinished = entry::stopped | entry::down;
    return !is_anyone([&](Vertex v) {
      return !state_of(state, v).halted() || (state[field::entries + v] & unfinished) == unfinished;
    });
  }
  const Letter& letter_in(Word it) const { return machines_.letter(parcel::letter(it)); }
  /// Parcels are in this order. Of those of one rank, only the first can arrive next.
  Word rank_of(Word it) const {
    return is_fifo_ ? 2 * letter_in(it).channel + ((it & parcel::extra) != 0 ? 1 : 0) : it;
  }

  void start(Plan plan, Visitor& visitor) override {
    // The network may duplicate each.
    const std::uint32_t count = powers_.extra_lies * (powers_.duplicate ? 2 : 1);
    for (Vertex v = 0; v < world_.size(); ++v) {
      if ((plan.entry_of(v) & entry::byzantine) == 0) continue;
      for (const Word lie : machines_.blanks(v)) {
        plan.state.insert(plan.state.end(), count,
                          parcel::of(lie, parcel::extra | parcel::losable));
      }
    }
    const std::vector<Word> whole = plan.state;
    for_each_change(plan, [&] {
      Step step{plan, whole, visitor, false, false};
      tell_of_changes(whole, step, visitor);
      start_from(0, step);
    });
  }

  /// Some of the vertices from `first` on may stop or crash before they have started.
  void start_from(Vertex first, const Step& chosen) {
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

  void open_parcel(Step& step, std::size_t place, Kind kind, Word lie) const {
    const Word it = step.before[place];
    step.open({kind, letter_in(it).to, parcel::letter(it), lie});
    step.state.erase(step.state.begin() + static_cast<std::ptrdiff_t>(place));
  }

  void handle_parcel(Step& step, std::size_t place) {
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

  /// Whether the traitor can send one now, and has none of its own messages there to replace.
  bool needs_extra_lie(Words state, const Letter& letter) const {
    const auto is_own = [&](Word it) {
      return (it & (parcel::extra | parcel::copy)) == 0 && letter_in(it).channel == letter.channel;
    };
    return is_up(state, letter.from) && has_link(state, letter) &&
           std::ranges::none_of(state.subspan(first_parcel_), is_own);
  }

  bool has_link(Words state, const Letter& letter) const {
    return !powers_.churn || letter.addressed ||
           world_.is_up(state, *world_.graph().find_arc(letter.from, letter.to));
  }

  void fire_timers(Step& step, Vertex v) {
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

  void strike(Step& step, Vertex v) {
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

  bool may_be_corrupted(Words state, Vertex v) const {
    return powers_.corrupt && may_be_struck(state, v) && state_of(state, v).life.listens() &&
           (state[field::entries + v] & entry::absent) == 0;
  }

  /// Carries out the last move: a recovery or a corruption. The vertex is then behind.
  void wake(Step& step) {
    Word& it = step.entry_of(step.moves.back().vertex);
    if (step.moves.back().kind == Kind::recover) {
      it ^= entry::down;
      return;
    }
    it = (it | entry::faulty) + entry::strike;
    take(step, Cause::incidents, 0, std::array{part::of(Incident::Kind::corrupt)});
  }

  /// Carries out the last move: a stop, a crash or an amnesia.
  void fell(Step& step) {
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

  /// All whom it concerns take their turns at that moment, in the order of the vertices.
  void change_network(Step& step) {
    Plan plan{{step.before.begin(), step.before.end()}, {}};
    for_each_change(plan, [&] {
      static_cast<Plan&>(step) = plan;
      step.has_turn = false;
      const auto is_lost = [&](Word it) {
        return (it & parcel::extra) == 0 && !outlasts(letter_in(it), step.before, plan);
      };
      step.state.erase(
          std::remove_if(step.state.begin() + static_cast<std::ptrdiff_t>(first_parcel_),
                         step.state.end(), is_lost),
          step.state.end());
      tell_of_changes(step.before, step, step.visitor);
      const bool has_changed = !plan.moves.empty();
      if (judge_.watches()) wake_together(step, 0, has_changed ? 1 : 0);
      if (has_changed) catch_up_and_arrive(step);
    });
  }

  /// Adds recoveries and corruptions to the `count` faults of one moment. One after another they
  /// come to the same, but an invariant can tell the difference.
  void wake_together(const Step& chosen, std::uint32_t first, std::uint32_t count) {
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

  void catch_up_and_arrive(const Step& behind, bool is_start = false) {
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

  /// What the last move does to its vertex.
  const Transition& take(Step& step, Cause cause, Word detail, Words list = {}) {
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

  /// Discards the letters that nobody will read, and sorts the rest, which are nearly in order.
  /// Returns whether any must still arrive.
  bool tidy(std::vector<Word>& state) const {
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

  void arrive(Step& step) {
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

  Outlook outlook_{world_, machines_};
  const std::size_t first_parcel_ = world_.first_parcel();
  const bool is_raw_ = world_.rules.links == LinkMode::raw;
  const bool is_fifo_ = world_.rules.links == LinkMode::fifo;
};

}  // namespace

std::unique_ptr<Space> make_event_space(const World& world) {
  return std::make_unique<EventSpace>(world);
}

}  // namespace locus::exploring
