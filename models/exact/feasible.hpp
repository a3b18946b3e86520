#pragma once

#include <cstdint>

#include "locus/models/base/monitor.hpp"
#include "locus/models/gibbs/model.hpp"

namespace locus {

struct FeasibleSearch {
  enum class Outcome : std::uint8_t {
    found,
    /// Proved: Z = 0.
    none,
    unknown,
  };

  Outcome outcome = Outcome::unknown;
  /// Set when one was found.
  State state;
};

/// Looks for a state of positive weight: greedily, then by backtracking with propagation, then by
/// elimination where that is cheap. The default effort is about a second. Always the same answer.
FeasibleSearch find_feasible_state(const Model& model, Monitor& monitor = no_monitor(),
                                   std::uint64_t steps = 100'000'000);

}  // namespace locus
