#pragma once

#include <unordered_map>

#include "locus/harness/checking/explore/replayer.hpp"

namespace locus::exploring {

/// What a search noticed about the protocol and its checker.
struct ProtocolTraits {
  bool used_coins = false;
  /// False if it runs in a child that does not tell.
  bool coins_are_known = true;
  /// Also true if it cannot tell.
  bool read_ids = false;
  bool read_clock = false;
  bool checker_read_clock = false;
  bool had_output = false;
  bool had_response = false;
  /// Whether some states could not be compared, and were told apart by their histories.
  bool replayed = false;

  ProtocolTraits& operator|=(const ProtocolTraits& more);
};

/// Numbers the states of the protocol's vertices. Two histories get one number if they leave a
/// vertex looking the same.
class Histories {
 public:
  explicit Histories(const World& world);

  struct Extension {
    /// Of the state after the turn.
    Word number = 0;
    Answer answer;
    std::vector<Toss> tosses;
  };

  /// Runs the protocol for the last turn of `next`. Throws ProtocolFailure.
  Extension extend(History next);
  const History& operator[](Word number) const { return states_[number]; }

  /// Whether real vertices answer as was learnt, when they come to a state in other ways and at
  /// other times. If not, they hold something that a comparison cannot see.
  bool passes_audit(const Monitor& monitor);

  std::uint64_t turns() const { return states_.size() + merged_.size(); }
  ProtocolTraits traits() const;
  std::uint64_t bytes() const { return bytes_; }

 private:
  /// For the state that the replayer's vertex is in. `is_last` if no turn will start from it.
  Word number_of(const History& state, bool is_last, std::vector<Toss>& tosses);

  const World& world_;
  bool in_rounds_;
  /// Whether a vertex can be in several states at one point of the search.
  bool branches_;
  /// By number, the first history of each state; and all later ones.
  std::deque<History> states_;
  std::deque<History> merged_;
  std::unordered_map<std::string, Word> state_of_digest_;
  Replayer replayer_;
  /// Where a protocol cannot tell that it reads the clock, this twin shows if the time matters.
  std::optional<Replayer> twins_;
  ProtocolTraits traits_;
  std::uint64_t bytes_ = 0;
};

}  // namespace locus::exploring
