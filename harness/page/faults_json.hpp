#pragma once

#include "locus/actors/network/options.hpp"
#include "locus/harness/output/report.hpp"

namespace locus {

/// What the run's faults and changes do to each vertex, and to each direction of a link, as what
/// harness/web/base/data.ts calls Fault. Spells that start after the last time, or round, that
/// the page shows are left out.
Json faults_json(const Graph& graph, const NetworkOptions& network, Time last_time,
                 std::uint32_t last_round);

}  // namespace locus
