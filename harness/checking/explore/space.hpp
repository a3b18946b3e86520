#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "locus/harness/checking/explore/judge.hpp"
#include "locus/harness/checking/explore/machines.hpp"

namespace locus::exploring {

/// One of the adversary's choices.
struct Move {
  enum class Kind : std::uint8_t {
    /// `detail` is the case.
    begin,
    betray,
    stop,
    amnesia,
    corrupt,
    crash,
    /// It is back from a crash or an amnesia.
    recover,
    leave,
    /// `detail` is how many rounds later.
    join,
    /// For these two `detail` is the edge's lower arc.
    remove_edge,
    add_edge,
    /// What follows at a vertex from the start, or from another move.
    follow,
    /// `detail` is the timer's place in the state.
    fire,
    // For these `detail` is a letter.
    deliver,
    /// The same, and a copy of it stays on its way.
    duplicate,
    deliver_copy,
    drop,
    /// Round style: the last letter of a vertex that has stopped arrives.
    reach,
    /// A lie that does not stand for a message of the protocol. `detail` is its letter.
    lie,
    /// Round style: a traitor says nothing, but keeps the run going for this round.
    linger,
    /// Its coins fall as in `effect`, where no other move says so.
    toss,
  };

  Kind kind = Kind::begin;
  Vertex vertex = 0;
  Word detail = 0;
  /// Where a letter is a lie, its place among the rules' lies.
  Word lie = no_word;
  /// Event style: what it does to its vertex, if anything.
  const Transition* effect = nullptr;
  /// Of a toss, with all other falls that come to the same.
  double probability = 1;
};

inline Move toss_of(Vertex v, const Transition& effect) {
  return {
      .kind = Move::Kind::toss, .vertex = v, .effect = &effect, .probability = effect.probability};
}

/// What leads from one state to the next.
using Moves = std::vector<Move>;

/// Thrown where moves make the protocol fail.
struct Flaw {
  std::string reason;
  Moves moves;
  /// Whether it shows only if nothing more happens.
  bool at_end = false;
};

/// Is shown the states that can follow one.
class Visitor {
 public:
  Visitor(bool learns, bool traces) : may_learn(learns), wants_moves(traces) {}
  virtual ~Visitor() = default;

  virtual void reach(Words state, const Moves& moves) = 0;
  /// Called often in long work, which it may end by throwing.
  virtual void tick() {}

  /// Without this, many threads may work at once, and get Unlearnt if they meet something new.
  const bool may_learn;
  /// Without this, the moves may be left out.
  const bool wants_moves;
  /// With this, no fault begins or ends, nothing is lost, and no ending is judged.
  bool is_calm = false;
};

/// Goes through every way in which the coins can fall in some turns, as an odometer does.
class Tossing {
 public:
  /// The present outcome of the next turn.
  const Transition& pick(const Transition* first) {
    if (first->next == nullptr) return *first;
    if (used_ == outcomes_.size()) outcomes_.push_back(first);
    return *outcomes_[used_++];
  }
  /// Returns whether the turns are to be taken once more.
  bool advance() {
    for (used_ = 0; !outcomes_.empty(); outcomes_.pop_back()) {
      outcomes_.back() = outcomes_.back()->next;
      if (outcomes_.back() != nullptr) return true;
    }
    return false;
  }

 private:
  std::vector<const Transition*> outcomes_;
  std::size_t used_ = 0;
};

/// Something that a fair run does at last: it delivers a letter, or lets a vertex's oldest timer
/// go.
using Duty = Word;

/// The global states of a world, each a list of words as global_state.hpp sets out.
/// Both functions throw Flaw, and repeat themselves exactly.
class Space {
 public:
  explicit Space(const World& world) : world_(world), machines_(world), judge_(world, machines_) {}
  virtual ~Space() = default;

  void begin(Visitor& visitor);
  /// Returns whether it has left out some moves, as it may while it `reduces`.
  virtual bool expand(Words state, Visitor& visitor) = 0;

  /// Whether to try only some orders, which stand for all if the vertices do nothing but what they
  /// have been seen to do.
  bool reduces = false;
  /// Takes into account all that they have done since the last call. Returns whether there was any.
  virtual bool review() { return false; }
  /// Whether a run that ends and fails the check is a Flaw.
  bool minds_endings = true;

  /// After `review`. If not, no run comes back to a state.
  virtual bool may_loop() const = 0;
  /// Whether a run in which all faults have ended can be in this state again and again.
  virtual bool may_recur(Words state) const = 0;
  virtual std::vector<Duty> duties_in(Words /*state*/) const { return {}; }
  /// Those that calm moves fulfil, or `no_word`.
  virtual std::array<Duty, 2> duties_done(const Moves& /*moves*/) const {
    return {no_word, no_word};
  }
  /// One that is up, must halt, and has not.
  virtual std::optional<Vertex> find_unhalted(Words /*state*/) const { return std::nullopt; }

  const World& world() const { return world_; }
  Judge& judge() { return judge_; }
  Machines& machines() { return machines_; }
  ProtocolTraits traits() const;
  Endings& endings() { return judge_.endings(); }
  std::uint64_t bytes() const { return machines_.bytes() + judge_.bytes(); }

 protected:
  /// A state in the making, and the moves that lead to it.
  struct Plan {
    std::vector<Word> state;
    Moves moves;

    Word& entry_of(Vertex v) { return state[field::entries + v]; }
  };

  /// Goes on from vertices that have taken no turn, of which the Byzantine are marked.
  virtual void start(Plan plan, Visitor& visitor) = 0;

  /// Calls `use` with each way to add `flags` to so many more of the entries that are not faulty.
  void choose(std::vector<Word>& state, std::uint32_t count, Word flags,
              const std::function<void()>& use, Vertex from = 0) const;
  template <class Chosen>
  bool is_anyone(const Chosen& chosen) const {
    for (Vertex v = 0; v < world_.size(); ++v) {
      if (chosen(v)) return true;
    }
    return false;
  }
  /// How many more vertices may fail.
  std::uint32_t spare_faults(Words state) const;
  /// Whether the vertex may crash, forget, leave or be corrupted once more.
  bool may_be_struck(Words state, Vertex v) const;
  /// Whether a fault may yet make the vertex start afresh.
  bool may_restart(Words state, Vertex v) const;
  const VertexState& state_of(Words state, Vertex v) const {
    return machines_.state(entry::state(state[field::entries + v]));
  }
  bool is_anyone_down(Words state) const {
    return is_anyone([&](Vertex v) {
      return (state[field::entries + v] & (entry::down | entry::stopped)) == entry::down;
    });
  }
  /// Changes the vertex's entry. `list` is as in `part`. A turn of the protocol needs a `tossing`.
  const Transition& befall(Vertex v, Word& it, Cause cause, Word detail, Words list,
                           const Moves& moves, const Visitor& visitor, Tossing* tossing = nullptr);

  /// Calls `use` with each set of vertices and edges that can come and go at one moment, and first
  /// with none. The neighbours have not yet been told.
  void for_each_change(Plan& plan, const std::function<void()>& use, Vertex from = 0) const;
  /// Gives the vertices what the plan's changes mean for them.
  void tell_of_changes(Words before, Plan& plan, const Visitor& visitor);
  /// Whether a letter that was sent before the plan's changes outlasts them.
  bool outlasts(const Letter& letter, Words before, const Plan& plan) const;

  /// Changes the state's memory.
  void hold_invariant(std::vector<Word>& state, const Moves& moves, const Visitor& visitor);
  void check_ending(Words state, const Moves& moves, const Visitor& visitor);

  const World& world_;
  const Powers& powers_ = world_.rules.powers;
  Machines machines_;
  Judge judge_;

 private:
  Plan create(std::uint32_t which_case, Tossing& tossing);
  void for_each_edge_change(Plan& plan, const std::function<void()>& use, Arc from) const;
};

std::unique_ptr<Space> make_round_space(const World& world);
std::unique_ptr<Space> make_event_space(const World& world);

}  // namespace locus::exploring
