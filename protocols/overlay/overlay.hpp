#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "locus/protocols/interface/protocol.hpp"

namespace locus {

/// Runs a round-style protocol of the graph `logical` on `network`, whose vertex hosts[v] acts for
/// the logical vertex v. Hosts never decrease, and those of logical neighbours are at most two hops
/// apart. Each logical round takes two real ones, and a run has one output per logical vertex.
///
/// Relays need one more round to learn that the others have halted, unless `last_round` says by
/// which logical round they all will have.
std::shared_ptr<const Protocol> overlay(std::shared_ptr<const Protocol> inner, const Graph& network,
                                        const Graph& logical, std::vector<Vertex> hosts,
                                        std::optional<std::uint32_t> last_round = {});

}  // namespace locus
