#pragma once

#include <memory>

#include "locus/models/statistics/judge.hpp"

namespace locus {

/// The joint test against all spanning trees of a connected graph, each as a 0 or 1 for every edge.
/// Throws a Refusal if they are too many to list.
std::unique_ptr<Judge> tree_judge(const Graph& graph, Monitor& monitor = no_monitor());

}  // namespace locus
