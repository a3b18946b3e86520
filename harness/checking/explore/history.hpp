#pragma once

#include <string>

#include "locus/actors/core/turn_record.hpp"
#include "locus/harness/checking/explore/word_table.hpp"

namespace locus::exploring {

/// One state of one vertex's protocol, and how to get there.
struct History {
  Vertex vertex = 0;
  /// The place of its input among the rules' inputs.
  std::uint32_t input = 0;
  /// The state before and what was done to it. A first state has no parent.
  Word parent = no_word;
  TurnInput turn;
  /// With which it was made, or took that turn. Empty unless the network changes.
  PortTable ports;
  /// How its coins fell. Any further ones had their first outcome.
  std::vector<Word> falls;
  /// The number of the state: its own, or that of an earlier one that looks the same.
  Word number = no_word;
  /// A hash of the Answer.
  std::uint64_t answer = 0;
};

/// All that can be seen of a turn from outside.
struct Answer {
  TurnEffects effects;
  Output output;
  std::vector<OperationEvent> operations;

  bool operator==(const Answer&) const = default;
};

}  // namespace locus::exploring
