#pragma once

#include <optional>
#include <vector>

#include "locus/harness/checking/synthesis/witness.hpp"
#include "locus/models/base/monitor.hpp"

namespace locus::synthesis {

struct Answer {
  Views views;
  /// Nothing if the budget ended first.
  std::optional<bool> is_possible;
  /// How many views after the last round, and how many constraints, were looked at.
  Word view_count = 0;
  Word constraint_count = 0;
  /// The identifiers that had been tried by then. Fewer than were asked for may be too many.
  std::optional<Word> id_range;
  /// If it is possible: by view, its output. Those of earlier rounds have none.
  std::vector<std::optional<Value>> outputs;
  Witness witness;
};

/// Throws a Refusal at once if the constraints alone would not fit the budget or the memory.
Answer synthesize(const Question& question, Monitor& monitor);

}  // namespace locus::synthesis
