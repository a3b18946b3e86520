#pragma once

#include "locus/harness/commands/command.hpp"
#include "locus/harness/inference/sampling/sampling_options.hpp"

namespace locus {

/// `verify --each-coin`: follows every fall of a user's sampler's coins, in place of drawing
/// samples.
Job prepare_exact_verification(Settings& settings, Instance instance, Monitor& monitor);

}  // namespace locus
