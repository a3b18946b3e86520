#pragma once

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
    leave,
    join,
    /// Event style: a turn that follows from the start, or from a vertex's leaving or joining.
    turn,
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
    /// Round style.
    lie,
  };

  Kind kind = Kind::begin;
  Vertex vertex = 0;
  Word detail = 0;
  /// Where a letter is a lie, its place among the rules' lies.
  Word lie = no_word;
  /// Event style: of the turn that it brings about, if any.
  const Transition* effect = nullptr;
};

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
};

/// The global states of a world, each a list of words as global_state.hpp sets out.
/// Both functions throw Flaw, and repeat themselves exactly.
class Space {
 public:
  explicit Space(const World& world) : world_(world), machines_(world), judge_(world, machines_) {}
  virtual ~Space() = default;

  void begin(Visitor& visitor);
  virtual void expand(Words state, Visitor& visitor) = 0;

  const Machines& machines() const { return machines_; }
  Endings& endings() { return judge_.endings(); }
  std::uint64_t bytes() const { return machines_.bytes() + judge_.bytes(); }

 protected:
  /// Goes on from vertices that have taken no turn, of which the Byzantine are marked.
  virtual void start(std::vector<Word> state, Moves moves, Visitor& visitor) = 0;

  /// Calls `use` with each way to add `flags` to so many more of the entries that are not faulty.
  void choose(std::vector<Word>& state, std::uint32_t count, Word flags,
              const std::function<void()>& use, Vertex from = 0) const;
  /// How many more vertices may fail.
  std::uint32_t spare_faults(Words state) const;
  /// Whether the vertex may crash, forget, leave or be corrupted once more.
  bool may_be_struck(Words state, Vertex v) const;
  /// A bit for each port of `v` that leads to an absent vertex.
  Word down_ports(Words state, Vertex v) const;
  /// Changes the state's memory.
  void hold_invariant(std::vector<Word>& state, const Moves& moves, const Visitor& visitor);
  void check_ending(Words state, const Moves& moves, const Visitor& visitor);

  const World& world_;
  const Powers& powers_ = world_.rules.powers;
  Machines machines_;
  Judge judge_;
};

std::unique_ptr<Space> make_round_space(const World& world);
std::unique_ptr<Space> make_event_space(const World& world);

}  // namespace locus::exploring
