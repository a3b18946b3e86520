#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "locus/harness/checking/explore/machines.hpp"

namespace locus::exploring {

/// What each vertex of an event-style protocol may yet do, judging by the turns that a search has
/// taken up to the last review. Of a state that is new since then, it expects nothing.
///
/// That is a guess, but one that mends itself. Take a run with a turn that nobody has seen, and the
/// first such turn in it. The outlook is right about all before, so a reduced search still comes to
/// that turn. Once a whole search has met nothing new, the outlook is therefore right.
class Outlook {
 public:
  Outlook(const World& world, Machines& machines) : world_(world), machines_(machines) {}

  /// Returns whether there are new turns. It sets their `recurs`.
  bool review();
  bool has_loops() const { return has_loops_; }

  /// By vertex, whether a letter may come for it that could overtake those on their way.
  std::vector<bool> may_get_more(Words state) const;
  /// Whether the letter changes nothing whenever it comes, and brings only answers of that kind.
  /// Many threads may call this at once, if none `may_learn`. Throws Unlearnt.
  bool is_idle(Words state, Word letter, bool may_learn, unsigned answers_deep = 2);

 private:
  /// The letters that a vertex may send in answer. Nothing if it may do anything else.
  using Answers = std::optional<std::vector<Word>>;

  void find_recurring();
  void find_channels();
  Answers find_answers(Word state, Word letter);
  void keep(Word state, Word letter, const Answers& answers);

  const World& world_;
  Machines& machines_;
  std::size_t reviewed_ = 0;
  bool has_loops_ = false;
  /// By state, the others that can follow; and the channels on which it may yet send, as one letter
  /// of each.
  std::vector<std::vector<Word>> successors_;
  std::vector<Word> channels_of_state_;
  WordTable channel_lists_;
  /// By a state and a letter.
  WordTable arrivals_;
  std::deque<Answers> answers_;
};

}  // namespace locus::exploring
