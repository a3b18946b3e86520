#pragma once

#include "locus/actors/network/options.hpp"
#include "locus/harness/options/settings.hpp"

namespace locus {

/// Fills in what the options and the [[host]] tables say about hosts. The links come first.
void read_hosts(Settings& settings, const Graph& graph, NetworkOptions& network);

}  // namespace locus
