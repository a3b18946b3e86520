#include <algorithm>
#include <array>

#include "locus/harness/checking/explore/global_state.hpp"
#include "locus/harness/checking/explore/space.hpp"

namespace locus::exploring {
namespace {

/// A letter's word in a state: its number, and below that two flags.
namespace parcel {

constexpr Word copy = 1;
/// It need never arrive. That spares a move to drop it, and the states after that move.
constexpr Word losable = 2;

constexpr Word of(Word letter, Word flags) {
  return letter << 2U | flags;
}
constexpr Word letter(Word parcel) {
  return parcel >> 2U;
}

}  // namespace parcel

/// A state holds the letters on their way in a fixed order, so orders of events that differ only
/// in turns of different vertices lead to the same one.
class EventSpace final : public Space {
 public:
  using Space::Space;

  void expand(Words state, Visitor& visitor) override {
    Step step{state, visitor, spare_faults(state) > 0};
    for (std::size_t place = first_parcel_; place < state.size(); ++place) {
      const bool must_wait =
          place > first_parcel_ && rank_of(state[place - 1]) == rank_of(state[place]);
      if (!must_wait && is_active(state, letter_in(state[place]).to)) handle_parcel(step, place);
    }
    for (Vertex v = 0; v < world_.size(); ++v) {
      if (is_active(state, v)) fire_timers(step, v);
    }
    for (Vertex v = 0; v < world_.size() && powers_.fails_vertices(); ++v) {
      if (is_active(state, v) && step.may_fail(v)) strike(step, v);
      if (is_absent(state, v)) come_or_go(step, Kind::join, v);
    }
  }

 private:
  using Kind = Move::Kind;

  /// The work on one state.
  struct Step {
    Words state;
    Visitor& visitor;
    bool has_spare;
    std::vector<Word> next = {};
    Moves moves = {};

    /// Starts on a state that follows.
    void open(const Move& move) {
      next.assign(state.data(), state.data() + state.size());
      moves.assign(1, move);
    }
    Word& entry_of(Vertex v) { return next[field::entries + v]; }
    bool may_fail(Vertex v) const {
      return has_spare || (state[field::entries + v] & entry::faulty) != 0;
    }
  };

  const VertexState& state_of(Words state, Vertex v) const {
    return machines_.state(entry::state(state[field::entries + v]));
  }
  static bool is_absent(Words state, Vertex v) {
    return (state[field::entries + v] & entry::absent) != 0;
  }
  bool is_active(Words state, Vertex v) const {
    return !is_absent(state, v) && !state_of(state, v).halted();
  }
  const Letter& letter_in(Word it) const { return machines_.letter(parcel::letter(it)); }
  /// Parcels are in this order. Of those of one rank, only the first can arrive next.
  Word rank_of(Word it) const { return is_fifo_ ? letter_in(it).channel : it; }

  void start(std::vector<Word> state, Moves moves, Visitor& visitor) override {
    for (Vertex v = 0; v < world_.size(); ++v) {
      moves.push_back({Kind::turn, v});
      take_turn(state, Cause::plain, 0, moves, visitor);
    }
    hold_invariant(state, moves, visitor);
    arrive(state, moves, visitor);
  }

  void handle_parcel(Step& step, std::size_t place) {
    const Word it = step.state[place];
    const Word number = parcel::letter(it);
    const Letter& letter = letter_in(it);
    const Vertex from = letter.from;
    const Vertex to = letter.to;
    const bool is_copy = (it & parcel::copy) != 0;
    const bool is_lie = !is_copy && (step.state[field::entries + from] & entry::byzantine) != 0;
    const auto open = [&](Kind kind, Word lie) {
      step.open({kind, to, number, lie});
      step.next.erase(step.next.begin() + static_cast<std::ptrdiff_t>(place));
    };
    const auto deliver = [&](Word arriving, Word lie) {
      open(is_copy ? Kind::deliver_copy : Kind::deliver, lie);
      finish_turn(step, Cause::letter, arriving);
      if (!powers_.duplicate || is_copy) return;
      open(Kind::duplicate, lie);
      step.next.push_back(parcel::of(arriving, parcel::copy | parcel::losable));
      finish_turn(step, Cause::letter, arriving);
    };
    if (is_lie) {
      const std::vector<Word>& lies = machines_.lies(from, to, letter.addressed);
      for (Word lie = 0; lie < lies.size(); ++lie) deliver(lies[lie], lie);
    } else {
      deliver(number, no_word);
    }
    // On a FIFO link, one that is merely never delivered would hold up those behind it.
    const bool is_in_the_way = is_fifo_ || (it & parcel::losable) == 0;
    if (is_in_the_way && (is_lie || (powers_.loses_sent && step.may_fail(from)))) {
      open(Kind::drop, no_word);
      step.entry_of(from) |= entry::faulty;
      arrive(step.next, step.moves, step.visitor);
    }
  }

  void fire_timers(Step& step, Vertex v) {
    const std::vector<VertexState::Timer>& timers = state_of(step.state, v).timers;
    Duration shortest = Duration::max();
    for (Word place = 0; place < timers.size(); ++place) {
      // No clock lets a timer overtake one that was set before it for no longer.
      if (timers[place].delay >= shortest) continue;
      shortest = timers[place].delay;
      step.open({Kind::fire, v, place});
      finish_turn(step, Cause::timer, place);
    }
  }

  void strike(Step& step, Vertex v) {
    const auto make_losable = [&](Vertex Letter::* end) {
      for (std::size_t place = first_parcel_; place < step.next.size(); ++place) {
        if (letter_in(step.next[place]).*end == v) step.next[place] |= parcel::losable;
      }
    };
    if (powers_.stop) {
      step.open({Kind::stop, v});
      step.entry_of(v) = entry::of(
          Machines::gone, (step.entry_of(v) & entry::byzantine) | entry::faulty | entry::stopped);
      make_losable(&Letter::from);
      arrive(step.next, step.moves, step.visitor);
    }
    if (!may_be_struck(step.state, v)) return;
    const auto suffer = [&](Kind kind, Cause cause) {
      step.open({kind, v});
      step.entry_of(v) = (step.entry_of(v) | entry::faulty) + entry::strike;
      if (kind != Kind::corrupt && world_.rules.links == LinkMode::raw) make_losable(&Letter::to);
      finish_turn(step, cause, 0);
    };
    if (powers_.crash) suffer(Kind::crash, Cause::recovery);
    if (powers_.amnesia) suffer(Kind::amnesia, Cause::amnesia);
    if (powers_.corrupt) suffer(Kind::corrupt, Cause::corrupt);
    if (powers_.churn) come_or_go(step, Kind::leave, v);
  }

  /// All whom it concerns take their turns at that moment, in the order of the vertices.
  void come_or_go(Step& step, Kind kind, Vertex v) {
    step.open({kind, v});
    Word& it = step.entry_of(v);
    it = kind == Kind::join ? it ^ entry::absent
                            : (it | entry::absent | entry::faulty) + entry::strike;
    for (Vertex u = 0; u < world_.size(); ++u) {
      if (!is_active(step.next, u) || (u != v && !world_.graph().find_arc(u, v))) continue;
      step.moves.push_back({Kind::turn, u});
      if (take_turn(step.next, u == v ? Cause::amnesia : Cause::link, 0, step.moves,
                    step.visitor)) {
        hold_invariant(step.next, step.moves, step.visitor);
      }
    }
    arrive(step.next, step.moves, step.visitor);
  }

  /// The turn of the last move's vertex. Returns whether its output has changed.
  bool take_turn(std::vector<Word>& state, Cause cause, Word detail, Moves& moves,
                 const Visitor& visitor) {
    const Vertex v = moves.back().vertex;
    const std::size_t place = field::entries + v;
    const Word before = state[place];
    const Transition& effect = machines_.effect(
        std::array{entry::state(before), static_cast<Word>(cause), detail, down_ports(state, v)},
        visitor.may_learn);
    moves.back().effect = &effect;
    if (!effect.error.empty()) throw Flaw{effect.error, moves};
    state[place] = entry::of(effect.state, before);
    const Word flags = powers_.loses_any || (before & entry::byzantine) != 0 ? parcel::losable : 0;
    for (const Word letter : effect.sent) state.push_back(parcel::of(letter, flags));
    return machines_.state(effect.state).output != machines_.state(entry::state(before)).output;
  }

  void finish_turn(Step& step, Cause cause, Word detail) {
    if (take_turn(step.next, cause, detail, step.moves, step.visitor)) {
      hold_invariant(step.next, step.moves, step.visitor);
    }
    arrive(step.next, step.moves, step.visitor);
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
      if (machines_.state(entry::state(receiver)).halted()) continue;
      if (!letter.addressed &&
          ((receiver | words[field::entries + letter.from]) & entry::absent) != 0)
        continue;
      if ((receiver & entry::absent) != 0) it |= parcel::losable;
      any_must_arrive |= (it & parcel::losable) == 0;
      std::size_t place = end++;
      for (; place > first_parcel_ && rank_of(words[place - 1]) > rank_of(it); --place) {
        words[place] = words[place - 1];
      }
      words[place] = it;
    }
    state.resize(end);
    return any_must_arrive;
  }

  void arrive(std::vector<Word>& state, const Moves& moves, Visitor& visitor) {
    bool may_end = !tidy(state);
    bool all_halted = true;
    for (Vertex v = 0; may_end && v < world_.size(); ++v) {
      if (!is_active(state, v)) continue;
      may_end = state_of(state, v).timers.empty();
      all_halted = false;
    }
    if (may_end && !all_halted && world_.protocol.style() == Style::events_until_halt) {
      throw Flaw{"a vertex has not halted, and no message or timer will come", moves, true};
    }
    if (may_end) check_ending(state, moves, visitor);
    visitor.reach(state, moves);
  }

  const std::size_t first_parcel_ = field::entries + world_.size();
  const bool is_fifo_ = world_.rules.links == LinkMode::fifo;
};

}  // namespace

std::unique_ptr<Space> make_event_space(const World& world) {
  return std::make_unique<EventSpace>(world);
}

}  // namespace locus::exploring
