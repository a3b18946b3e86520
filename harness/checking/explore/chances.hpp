#pragma once

#include <map>
#include <optional>
#include <vector>

#include "locus/harness/checking/explore/breadth_first.hpp"

namespace locus::exploring {

/// Exact probabilities, where only the coins decide how a run goes.
struct Chances {
  /// Of the final outputs.
  std::map<std::vector<Output>, double> outputs;
  double failure = 0;
  double endless = 0;
  /// Until the run ends, or all of the checker's conditions hold. None if that may never happen.
  std::optional<double> rounds;
};

/// All states have been expanded. Throws Cutoff.
Chances find_chances(Space& space, const Reached& reached, const Pulse& pulse);

}  // namespace locus::exploring
