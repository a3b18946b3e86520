#pragma once

#include "locus/actors/core/run.hpp"
#include "locus/actors/network/options.hpp"
#include "locus/models/base/monitor.hpp"
#include "locus/protocols/interface/protocol.hpp"

namespace locus {

/// As run_protocol, whose result it gives. But where it can, it has a Python protocol's child carry
/// out the whole run, which spares a switch of processes for each turn. The options' network is the
/// one that `network` describes.
RunResult run_near_code(const Protocol& protocol, const Problem& problem, const RunOptions& options,
                        const NetworkOptions& network, Monitor& monitor);

}  // namespace locus
