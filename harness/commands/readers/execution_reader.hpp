#pragma once

#include "locus/harness/inputs/fault_settings.hpp"
#include "locus/harness/runs/execution.hpp"

namespace locus {

unsigned read_threads(Settings& settings);

/// The options of the groups Execution, Network and Recording, and the links and faults.
/// A command that has only one `engine` names it.
Execution read_execution(Settings& settings, const FaultTarget& target, Changes changes,
                         std::optional<Engine> engine = std::nullopt);
/// The same for a sampler, whose graph cannot change.
Execution read_execution(Settings& settings, const Graph& graph, Style style = Style::rounds);

}  // namespace locus
