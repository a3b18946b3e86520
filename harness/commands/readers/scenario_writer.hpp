#pragma once

#include "locus/harness/options/settings.hpp"
#include "locus/harness/runs/scenario.hpp"

namespace locus {

/// The options that read as `scenario`, which a search has made out of `original`. That was read
/// from `given`. Whatever the search has left alone stays as the user spelled it.
Settings write_scenario(const Scenario& scenario, const Scenario& original, Settings given);

}  // namespace locus
