#pragma once

#include <string>
#include <vector>

#include "locus/models/base/monitor.hpp"
#include "locus/models/histories/dependencies.hpp"

namespace locus::histories {

/// Each step leads from the transaction of the one before it, and the first from that of the last.
using Cycle = std::vector<Dependency>;

struct FoundCycles {
  /// The name of their anomaly.
  std::string kind;
  /// A short one from each group of transactions that all depend on each other.
  std::vector<Cycle> cycles;
  /// False if the search gave up, which it can only where G-single alone is forbidden.
  bool is_complete = true;
};

/// The forbidden cycles of the gravest kind that there is, in about linear time.
FoundCycles find_cycles(const DependencyGraph& graph, const Isolation& isolation,
                        const Monitor& monitor);

}  // namespace locus::histories
