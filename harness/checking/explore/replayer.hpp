#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "locus/actors/core/turn_record.hpp"
#include "locus/harness/checking/explore/word_table.hpp"
#include "locus/harness/checking/explore/world.hpp"
#include "locus/harness/hosting/comparable_states.hpp"

namespace locus::exploring {

/// One state of one vertex's protocol, and how to get there.
struct History {
  Vertex vertex = 0;
  /// The place of its input among the rules' inputs.
  std::uint32_t input = 0;
  /// The state before and what was done to it. The first state has no parent.
  Word parent = no_word;
  TurnInput turn;
  /// A bit for each port that was down in that turn.
  Word down_ports = 0;
};

/// Real vertices of the protocol, which are put into any state that they have been in by taking
/// them through its history again. A copy would not do: it loses what `is` and a set's `pop` go by.
/// Every function may throw ProtocolFailure.
class Replayer {
 public:
  /// In the event style, `now` and `round` are 0 unless the clock runs.
  Replayer(const World& world, const std::deque<History>& states, bool clock_runs);

  /// A new vertex, whose state gets this number. Returns its output.
  Output create(const History& first, Word number);
  /// Takes the last turn of `next`, and returns the output too. The vertex is then in a state
  /// without a number.
  std::pair<TurnEffects, Output> act(const History& next);
  /// These two are for the vertex of `state`, as `create` or `act` has just left it.
  std::optional<StateDigest> digest(const History& state);
  void note(const History& state, Word number) { stage_of(state).at(state.vertex) = number; }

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
  /// Stands for whatever number a vertex's first state has.
  static constexpr Word untouched = no_word - 1;

  Stage& stage_of(const History& state);
  void raise_all_ports();
  void rebuild(Stage& stage, const History& state);
  void start_over(Stage& stage, const History& first);
  void bring_to(Stage& stage, Word state);
  TurnEffects take_turn(Program& program, const History& next);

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
