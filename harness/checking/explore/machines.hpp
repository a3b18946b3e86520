#pragma once

#include <deque>
#include <functional>
#include <map>
#include <string>

#include "locus/actors/faults/schedule.hpp"
#include "locus/actors/vertex/life.hpp"
#include "locus/harness/checking/explore/histories.hpp"
#include "locus/harness/checking/explore/journals.hpp"

namespace locus::exploring {

/// Thrown at a thread that asks for something new, but may only look up what is known.
struct Unlearnt {};

/// A message on its way.
struct Letter {
  Vertex from = 0;
  Vertex to = 0;
  bool addressed = false;
  Message message;
  /// The same for letters that a FIFO link keeps in order.
  Word channel = 0;
};

/// A vertex between two turns, as the search sees it.
struct VertexState {
  struct Timer {
    Duration delay;
    Word value;
    /// Where it matters: the one before it was set in an earlier turn.
    bool opens_turn;
  };

  /// None if it will take no more turns.
  Word history = no_word;
  /// All that a checker sees of it: its output, and its journal of operations.
  Word output = 0;
  Life life;
  /// As its protocol knows them. Empty unless the network changes.
  PortTable ports;
  /// What it has yet to be told, since it is down or the moment has just begun.
  std::vector<Incident> pending;
  /// Event style: in the order of the turns that set them, and then of their delays.
  std::vector<Timer> timers;
  /// Round style: the letters of its last step.
  std::vector<Word> outbox;

  // These follow from the rest.
  /// The same state without its outbox.
  Word bare = 0;
  /// If it has halted or not started: what is left of it, should it never take another turn.
  Word retired = 0;
  /// Which link each of its ports stands for, as a checker sees it.
  Word port_order = 0;

  bool halted() const { return life.has_halted(); }
  /// Event style: whether, when it is up, something comes before any message or timer.
  bool is_behind() const {
    return !pending.empty() || life.has_crashed || !(life.listens() || halted());
  }
};

/// What comes of a turn.
struct Transition {
  Word state = 0;
  /// Event style: letters.
  std::vector<Word> sent;
  /// For each timer of the new state, its place among the old state's timers and then the new ones.
  std::vector<std::uint32_t> timer_origins;
  std::uint32_t timers_set = 0;
  /// Whether the protocol was called.
  bool is_turn = false;
  /// Not empty if the protocol broke.
  std::string error;

  /// How the coins fall for this, and the same turn with their next outcome.
  std::vector<Word> falls;
  double probability = 1;
  Transition* next = nullptr;

  /// The state before, and the letter that it gets, if any.
  Word from = no_word;
  Word letter = no_word;
  bool is_timer = false;
  /// Whether a search has come to it. Others have only been probed.
  bool is_taken = false;
  /// Whether it can be taken again and again in one run, as far as the Outlook has seen.
  bool recurs = false;
};

/// What happens to a vertex.
enum class Cause : std::uint8_t {
  /// It is up: for the round in `detail`, or in the event style for the first thing that it is
  /// behind with.
  step,
  /// `detail` is the letter, or the place of the timer.
  letter,
  timer,
  /// It goes down, and with `amnesia` loses its state.
  crash,
  amnesia,
  stop,
  /// Those of one moment, in order.
  incidents,
};

/// The places of the words that describe what happens.
namespace part {

constexpr std::size_t state = 0;
constexpr std::size_t cause = 1;
constexpr std::size_t detail = 2;
/// The letters of a round, or the incidents.
constexpr std::size_t list = 3;

constexpr Word of(Incident::Kind kind, Arc arc = 0) {
  return arc << 2U | static_cast<Word>(kind);
}

}  // namespace part

/// Each vertex's state machine, as a table that is filled in when asked. So the protocol takes
/// each distinct turn once, however many global states it is part of.
class Machines {
 public:
  explicit Machines(const World& world);

  /// To the state before its first turn.
  const Transition& first_state(Vertex v, std::uint32_t input);
  /// Many threads may call this at once, if none `may_learn`. Throws Unlearnt.
  const Transition& effect(Words turn, bool may_learn);
  /// The same for a turn that may be part of no run.
  const Transition& probe(Words turn) { return find_or_learn(turn); }
  /// With every outcome of their coins.
  const std::vector<Transition*>& taken() { return taken_; }

  const VertexState& state(Word number) const { return *states_[number]; }
  const Letter& letter(Word number) const { return letters_[number]; }
  const Output& output(Word number) const { return outputs_[number].first; }
  /// From the number of an output.
  Word journal(Word number) const { return outputs_[number].second; }
  const Journals& journals() const { return journals_; }
  /// The letters with the rules' lies, in their order.
  const std::vector<Word>& lies(Vertex from, Vertex to, bool addressed) const {
    return lies_.at({from, to, addressed});
  }

  /// What stands for any lie on the way of this letter; and one for each way from a vertex.
  Word blank_for(Word number) const {
    const Letter& it = letters_[number];
    return lies(it.from, it.to, it.addressed)[0];
  }
  std::vector<Word> blanks(Vertex from) const;
  /// The arcs of a VertexState's `port_order`.
  Words arcs(Word port_order) const { return port_orders_[port_order]; }

  Word letter_count() const { return letter_table_.size(); }
  Histories& histories() { return histories_; }
  Word state_count() const { return state_table_.size(); }
  ProtocolTraits traits() const;
  std::uint64_t bytes() const;

 private:
  /// A vertex in the middle of a transition.
  struct Draft {
    VertexState state;
    Timers timers;
    TurnInput input;
  };
  /// Makes a transition, whose `falls` are set, and returns the tosses that it has taken.
  using Learner = std::function<std::vector<Toss>(Transition&)>;

  Transition& find_or_learn(Words turn);
  /// Makes one for each way in which the coins can fall, and returns the first.
  Transition& learn_each_fall(const Learner& learner);
  std::vector<Toss> learn(Words turn, Transition& effect);
  /// Takes the vertex through all but its protocol's turn. Returns whether it then takes one.
  bool prepare(Words turn, Draft& draft);
  bool prepare_round(Words turn, Draft& draft) const;
  void add_incidents(Words incidents, VertexState& state);
  std::vector<Toss> react(Draft& draft, Transition& effect);
  void list_timers(std::size_t earlier, Draft& draft, Transition& effect);
  VertexState unstarted(Vertex v, std::uint32_t input, const PortTable& ports);
  PeerMessage arrival_of(Word letter, const PortTable& ports) const;
  Word number_of(VertexState state);
  Word number_of(const Message& message);
  Word number_of(const Output& output, Word journal = 0);
  Word number_of(Vertex from, Vertex to, bool addressed, const Message& message);

  const World& world_;
  bool in_rounds_;
  Histories histories_;
  std::uint64_t bytes_ = 0;

  /// By vertex, input and arcs.
  std::map<std::vector<Word>, VertexState> unstarted_;
  WordTable turn_table_;
  /// By turn, the first of its transitions.
  std::vector<Transition*> first_effects_;
  std::deque<Transition> effects_;
  std::vector<Transition*> taken_;
  std::map<std::pair<Vertex, std::uint32_t>, const Transition*> first_states_;
  WordTable state_table_;
  std::vector<std::unique_ptr<VertexState>> states_;
  WordTable port_orders_;
  WordTable message_table_;
  std::vector<Message> messages_;
  WordTable channel_table_;
  WordTable letter_table_;
  std::vector<Letter> letters_;
  std::map<std::pair<Output, Word>, Word> output_table_;
  std::vector<std::pair<Output, Word>> outputs_;
  Journals journals_;
  std::map<std::tuple<Vertex, Vertex, bool>, std::vector<Word>> lies_;
};

}  // namespace locus::exploring
