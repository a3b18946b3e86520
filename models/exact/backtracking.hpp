#pragma once

#include "locus/models/exact/feasible.hpp"

namespace locus {

/// Depth-first search that keeps every factor arc-consistent, branches where few values are left
/// and conflicts were frequent, and restarts. `steps` counts the values and entries that it reads.
FeasibleSearch search_by_backtracking(const Model& model, std::uint64_t steps, Monitor& monitor);

}  // namespace locus
