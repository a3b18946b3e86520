#pragma once

#include <optional>
#include <string>

#include "locus/models/exact/elimination.hpp"
#include "locus/models/exact/enumeration.hpp"

namespace locus {

/// Z of an integral model in decimal digits. Nothing if that is past the options' limits.
std::optional<std::string> integer_count(const EliminationPlan& plan, double log_z,
                                         const EliminationOptions& options, Monitor& monitor);

/// The same from the model's states. Nothing if a weight is not an integer.
std::optional<std::string> integer_count(const Model& model, const Enumeration& states);

}  // namespace locus
