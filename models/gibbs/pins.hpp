#pragma once

#include <string>
#include <vector>

#include "locus/models/gibbs/instance.hpp"
#include "locus/models/gibbs/model_builder.hpp"

namespace locus {

/// Pins variables given as "NAME=VALUE". Only the names in `instance` are used, not its model.
void apply_pins(const std::vector<std::string>& pins, const Instance& instance,
                ModelBuilder& builder);

}  // namespace locus
