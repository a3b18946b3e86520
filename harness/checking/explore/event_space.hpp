#pragma once

#include <array>
#include <optional>
#include <vector>

#include "locus/harness/checking/explore/global_state.hpp"
#include "locus/harness/checking/explore/outlook.hpp"
#include "locus/harness/checking/explore/space.hpp"

namespace locus::exploring {

/// A state holds the letters on their way in a fixed order, so orders of events that differ only
/// in turns of different vertices lead to the same one.
class EventSpace final : public Space {
 public:
  using Space::Space;

  bool expand(Words state, Visitor& visitor) override;
  bool review() override { return outlook_.review(); }
  bool may_loop() const override { return outlook_.has_loops(); }
  bool may_recur(Words state) const override { return !is_anyone_down(state); }

  std::vector<Duty> duties_in(Words state) const override;
  std::array<Duty, 2> duties_done(const Moves& moves) const override;
  std::optional<Vertex> find_unhalted(Words state) const override;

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

  /// Those of one vertex, or of all.
  void take_turns_at(Step& step, std::optional<Vertex> only);
  bool is_next(Words state, std::size_t place) const;
  Duty duty_of(Word letter) const {
    return 2 * (is_fifo_ ? machines_.letter(letter).channel : letter);
  }
  bool must_arrive(Words state, Word it) const;
  static bool is_up(Words state, Vertex v) {
    return (state[field::entries + v] & (entry::stopped | entry::down | entry::absent)) == 0;
  }
  bool has_ended(Words state) const;
  const Letter& letter_in(Word it) const { return machines_.letter(parcel::letter(it)); }
  /// Parcels are in this order. Of those of one rank, only the first can arrive next.
  Word rank_of(Word it) const {
    return is_fifo_ ? 2 * letter_in(it).channel + ((it & parcel::extra) != 0 ? 1 : 0) : it;
  }

  void start(Plan plan, Visitor& visitor) override;
  void open_parcel(Step& step, std::size_t place, Kind kind, Word lie) const;
  void handle_parcel(Step& step, std::size_t place);
  /// Whether the traitor can send one now, and has none of its own messages there to replace.
  bool needs_extra_lie(Words state, const Letter& letter) const;
  bool has_link(Words state, const Letter& letter) const;
  void fire_timers(Step& step, Vertex v);
  void catch_up_and_arrive(const Step& behind, bool is_start = false);
  /// What the last move does to its vertex.
  const Transition& take(Step& step, Cause cause, Word detail, Words list = {});
  /// Discards the letters that nobody will read, and sorts the rest, which are nearly in order.
  /// Returns whether any must still arrive.
  bool tidy(std::vector<Word>& state) const;
  void arrive(Step& step);

  // In event_faults.cpp: what faults and changes of the network may do next.
  /// Some of the vertices from `first` on may stop or crash before they have started.
  void start_from(Vertex first, const Step& chosen);
  void strike(Step& step, Vertex v);
  bool may_be_corrupted(Words state, Vertex v) const;
  /// Carries out the last move: a recovery or a corruption. The vertex is then behind.
  void wake(Step& step);
  /// Carries out the last move: a stop, a crash or an amnesia.
  void fell(Step& step);
  /// All whom it concerns take their turns at that moment, in the order of the vertices.
  void change_network(Step& step);
  /// Adds recoveries and corruptions to the `count` faults of one moment. One after another they
  /// come to the same, but an invariant can tell the difference.
  void wake_together(const Step& chosen, std::uint32_t first, std::uint32_t count);

  // In event_reduction.cpp: orders that stand for all. Each returns whether it has found some.
  struct Trial;
  /// It makes no difference when such a letter comes, so it comes at once.
  bool take_idle_letter(Step& step);
  /// Every run can be put in an order that begins with a turn of a vertex which is bound to take
  /// one, and for which nothing new can come before that.
  bool let_one_go_first(Step& step);

  Outlook outlook_{world_, machines_};
  const std::size_t first_parcel_ = world_.first_parcel();
  const bool is_raw_ = world_.rules.links == LinkMode::raw;
  const bool is_fifo_ = world_.rules.links == LinkMode::fifo;
};

}  // namespace locus::exploring
