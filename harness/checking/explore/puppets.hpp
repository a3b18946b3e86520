#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "locus/harness/checking/explore/word_table.hpp"
#include "locus/harness/checking/explore/world.hpp"
#include "locus/harness/hosting/comparable_states.hpp"

namespace locus::exploring {

/// All that a vertex is given for one turn.
struct Prod {
  /// It first forgets all that is not stable.
  bool restarts = false;
  /// A bit for each port that is down.
  Word down_ports = 0;
  /// In the event style, the one reason why it runs. In rounds, the notices before its step.
  std::vector<Stimulus> stimuli;
  std::uint32_t round = 0;
  std::vector<Message> inbox;
  std::vector<Addressed> received;
};

/// All that a vertex does in one turn.
struct Deeds {
  struct Sent {
    Vertex to;
    bool addressed;
    Message message;
    bool operator==(const Sent&) const = default;
  };

  /// In the order in which an engine sends them.
  std::vector<Sent> sent;
  std::vector<std::pair<Duration, Message>> timers;
  std::vector<Message> cancelled;
  bool halted = false;
  std::uint32_t wake_round = 0;
  Output output;

  bool operator==(const Deeds&) const = default;
};

/// One state of one vertex, and how to get there.
struct LocalState {
  Vertex vertex = 0;
  /// The place of its input among the rules' inputs.
  std::uint32_t input = 0;
  /// The state before and what was done to it. The first state has no parent.
  Word parent = no_word;
  Prod prod;
  std::uint32_t turns = 0;
};

/// Real vertices of the protocol, which are put into any state that they have been in by taking
/// them through its history again. A copy would not do: it loses what `is` and a set's `pop` go by.
/// Every function may throw ProtocolFailure.
class Puppets {
 public:
  /// In the event style, `now` and `round` are 0 unless the clock runs.
  Puppets(const World& world, const std::deque<LocalState>& states, bool clock_runs);

  /// A new vertex, whose state gets this number. Returns its output.
  Output create(const LocalState& first, Word number);
  /// The vertex is then in a state without a number.
  Deeds act(Word state, const Prod& prod);
  /// These two are for the vertex of `state`, as `create` or `act` has just left it.
  std::optional<StateDigest> digest(const LocalState& state);
  void note(const LocalState& state, Word number) { stage_of(state).at(state.vertex) = number; }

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

  Stage& stage_of(const LocalState& state);
  void raise_all_ports();
  void rebuild(Stage& stage, const LocalState& state);
  void start_over(Stage& stage, const LocalState& first);
  void bring_to(Stage& stage, Word state);
  Deeds take_turn(Program& program, const LocalState& state, const Prod& prod);
  void finish_turn(Turn& turn, std::uint32_t step, Deeds& deeds);

  const World& world_;
  const std::deque<LocalState>& states_;
  bool clock_runs_;
  /// By input: the problem in which every vertex has it.
  std::vector<Problem> problems_;
  std::vector<PortTable> ports_;
  /// By input and vertex. In a child, where each costs a process, all vertices share one.
  std::vector<Stage> stages_;
  bool used_coins_ = false;
};

}  // namespace locus::exploring
