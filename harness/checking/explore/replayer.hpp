#pragma once

#include <deque>

#include "locus/harness/checking/explore/history.hpp"
#include "locus/harness/checking/explore/world.hpp"
#include "locus/harness/hosting/comparable_states.hpp"

namespace locus::exploring {

/// Real vertices of the protocol, which are put into any state that they have been in by taking
/// them through its history again. A copy would not do: it loses what `is` and a set's `pop` go by.
/// Every function may throw ProtocolFailure.
class Replayer {
 public:
  /// In the event style, `now` and `round` are 0 unless the clock runs.
  Replayer(const World& world, const std::deque<History>& states, bool clock_runs);

  /// Takes the last turn of `next`, or makes the vertex anew if that is a first state. The vertex
  /// is then in a state without a number.
  Answer act(const History& next);
  /// These two are for the vertex of `state`, as `act` has just left it.
  std::optional<StateDigest> digest(const History& state);
  void note(const History& state) { stage_of(state).at(state.vertex) = state.number; }
  /// The next `act` for this vertex loads the protocol afresh.
  void unload(const History& state) { stage_of(state).program.reset(); }

  /// As far as a C++ protocol's turns show.
  bool used_coins() const { return used_coins_; }

 private:
  /// A Program, and by vertex the state that it is in.
  struct Stage {
    std::unique_ptr<Program> program;
    Vertex first = 0;
    std::vector<Word> states;

    Word& at(Vertex v) { return states[v - first]; }
  };
  /// Stands for the first state of a vertex that has all its links.
  static constexpr Word untouched = no_word - 1;

  Stage& stage_of(const History& state);
  void rebuild(Stage& stage, const History& first);
  void start_over(Stage& stage, const History& first);
  void bring_to(Stage& stage, Word state);
  Answer take_turn(Program& program, const History& next);

  const World& world_;
  const std::deque<History>& states_;
  bool clock_runs_;
  /// By input: the problem in which every vertex has it.
  std::vector<Problem> problems_;
  std::vector<PortTable> ports_;
  /// By input and vertex. In a child, where each costs a process, all vertices share one.
  std::vector<Stage> stages_;
  bool used_coins_ = false;
};

}  // namespace locus::exploring
