#pragma once

#include "locus/actors/network/options.hpp"
#include "locus/harness/options/settings.hpp"

namespace locus {

/// `--latencies`: fills in the sites, and the delay of each edge.
void read_sites(Settings& settings, const Graph& graph, NetworkOptions& network);

}  // namespace locus
