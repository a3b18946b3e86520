#pragma once

#include <deque>
#include <map>
#include <string>
#include <unordered_map>

#include "locus/actors/vertex/life.hpp"
#include "locus/harness/checking/explore/replayer.hpp"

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
  };

  /// None once it has halted.
  Word history = no_word;
  Word output = 0;
  Life life;
  /// A bit for each port that it knows to be down.
  Word down_ports = 0;
  /// Event style: in the order of the turns that set them, and then of their delays.
  std::vector<Timer> timers;
  /// Round style: the letters of its last step, and the same state without them.
  std::vector<Word> outbox;
  Word bare = 0;

  bool halted() const { return history == no_word; }
};

/// What comes of a turn.
struct Transition {
  Word state = 0;
  /// Event style: letters.
  std::vector<Word> sent;
  /// For each timer of the new state, its place among the old state's timers and then the new ones.
  std::vector<std::uint32_t> timer_origins;
  std::uint32_t timers_set = 0;
  /// Not empty if the protocol broke.
  std::string error;
};

/// Why a vertex takes a turn. In rounds it is `plain`, `amnesia` or `corrupt`.
enum class Cause : std::uint8_t { plain, letter, timer, recovery, link, amnesia, corrupt };

/// The places of the words that describe a turn.
namespace part {

constexpr std::size_t state = 0;
constexpr std::size_t cause = 1;
/// The round; or the letter, or the place of the timer, or else 0.
constexpr std::size_t detail = 2;
constexpr std::size_t down_ports = 3;
/// In rounds, all that it gets.
constexpr std::size_t letters = 4;

}  // namespace part

/// What a search noticed about the protocol.
struct ProtocolTraits {
  bool used_coins = false;
  /// False if it runs in a child that does not tell.
  bool coins_are_known = true;
  bool read_clock = false;
  bool had_output = false;
  /// Whether some states could not be compared, and were told apart by their histories.
  bool replayed = false;

  ProtocolTraits& operator|=(const ProtocolTraits& more);
};

/// Each vertex's state machine, as a table that is filled in when asked. So the protocol takes
/// each distinct turn once, however many global states it is part of.
class Machines {
 public:
  /// The state of a vertex that is gone: halted, and with no output.
  static constexpr Word gone = 0;

  explicit Machines(const World& world);

  /// Before its first turn. Throws ProtocolFailure.
  Word first_state(Vertex v, std::uint32_t input);
  /// Many threads may call this at once, if none `may_learn`. Throws Unlearnt.
  const Transition& effect(Words turn, bool may_learn);

  const VertexState& state(Word number) const { return *states_[number]; }
  const Letter& letter(Word number) const { return letters_[number]; }
  const Output& output(Word number) const { return outputs_[number]; }
  /// The letters with the rules' lies, in their order.
  const std::vector<Word>& lies(Vertex from, Vertex to, bool addressed) const {
    return lies_.at({from, to, addressed});
  }

  Word state_count() const { return state_table_.size(); }
  ProtocolTraits traits() const;
  std::uint64_t bytes() const;

 private:
  Transition learn(Words turn);
  /// Takes the vertex through what comes before its turn. Returns whether it then takes one.
  bool prepare(Words turn, Life& life, Timers& timers, TurnInput& input) const;
  /// Numbers the state that the replayer's vertex is in. `is_last` if no turn will start from it.
  Word number_state(History state, bool is_last);
  void list_timers(const Timers& timers, std::size_t earlier, VertexState& after,
                   Transition& effect);
  Word number_of(VertexState state);
  Word number_of(const Message& message);
  Word number_of(const Output& output);
  Word number_of(Vertex from, Vertex to, bool addressed, const Message& message);

  const World& world_;
  bool in_rounds_;
  /// Whether a vertex can be in several states at one point of the search.
  bool branches_;
  std::deque<History> histories_;
  Replayer replayer_;
  /// Where a protocol cannot tell that it reads the clock, this twin shows if the time matters.
  std::optional<Replayer> twins_;
  ProtocolTraits traits_;
  std::uint64_t bytes_ = 0;

  std::map<std::pair<Vertex, std::uint32_t>, Word> first_states_;
  std::unordered_map<std::string, Word> state_of_digest_;
  WordTable turn_table_;
  std::vector<std::unique_ptr<Transition>> effects_;
  WordTable state_table_;
  std::vector<std::unique_ptr<VertexState>> states_;
  WordTable message_table_;
  std::vector<Message> messages_;
  WordTable channel_table_;
  WordTable letter_table_;
  std::vector<Letter> letters_;
  std::map<Output, Word> output_table_;
  std::vector<Output> outputs_;
  std::map<std::tuple<Vertex, Vertex, bool>, std::vector<Word>> lies_;
};

}  // namespace locus::exploring
