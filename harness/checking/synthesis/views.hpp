#pragma once

#include <vector>

#include "locus/harness/checking/synthesis/patch.hpp"

namespace locus::synthesis {

/// Numbers all that a vertex can know after any round. Before the first, a view is `no_word`, the
/// identifier and the degree. Then it is the view before, and for each port what came through it:
/// the neighbour's port, and the neighbour's view before.
class Views {
 public:
  explicit Views(std::uint32_t rounds) : rounds_(rounds) {}

  /// By vertex, the views after the last round. Only those at the ball's centre mean anything.
  const std::vector<Word>& look(const Labelling& labelling, const Ball& ball);
  /// Of every vertex.
  const std::vector<Word>& look(const Labelling& labelling);
  /// What the rule asks of the views that were last looked at: its bans, and the views. A pairing
  /// has each one's port after it.
  Words constraint(const Labelling& labelling, const Rule& rule);

  const WordTable& table() const { return table_; }
  Port degree(Word view) const;

 private:
  std::uint32_t rounds_;
  WordTable table_;
  std::vector<Word> now_;
  std::vector<Word> before_;
  std::vector<Word> words_;
};

}  // namespace locus::synthesis
