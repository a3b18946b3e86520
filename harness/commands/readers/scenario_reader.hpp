#pragma once

#include "locus/harness/options/settings.hpp"
#include "locus/harness/runs/scenario.hpp"

namespace locus {

/// Loads any code that the options name. `graph` is the network at the start. A command that has
/// only one `engine` names it. The monitor must outlive the scenario.
Scenario read_scenario(Settings& settings, std::shared_ptr<const Graph> graph,
                       const Monitor& monitor = no_monitor(),
                       std::optional<Engine> engine = std::nullopt);

}  // namespace locus
