#pragma once

#include "locus/harness/checking/hunt/trial.hpp"

// Between a hunt's typed trials and the scenario that it starts from.

namespace locus {

TrialFreedom freedom_in(const Settings& scenario);

/// The scenario with which `locus run` repeats the trial.
Settings scenario_of(const Trial& trial, const TrialRunner& runner, Settings scenario);

}  // namespace locus
