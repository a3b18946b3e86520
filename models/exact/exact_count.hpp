#pragma once

#include <optional>
#include <string>

#include "locus/models/exact/elimination.hpp"
#include "locus/models/exact/enumeration.hpp"

namespace locus {

struct ExactCount {
  /// Such as "elimination".
  std::string method;
  /// What the method took, in words.
  std::string effort;
  /// log_zero if Z = 0.
  double log_z = log_zero;
  /// Z in decimal, where every weight is an integer and the digits were within the limits.
  std::optional<std::string> digits;
};

ExactCount count_by_enumeration(const Model& model, const Enumeration& states);
/// Throws a Refusal, at once, if the elimination does not fit the options.
ExactCount count_by_elimination(const Elimination& elimination, const EliminationOptions& options,
                                Monitor& monitor = no_monitor());
/// By elimination if it fits, else by enumeration, else a Refusal.
ExactCount count_exactly(const Model& model, const EliminationOptions& options = {},
                         Monitor& monitor = no_monitor());

}  // namespace locus
