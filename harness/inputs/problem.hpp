#pragma once

#include "locus/harness/options/settings.hpp"
#include "locus/protocols/interface/local.hpp"

namespace locus {

/// Reads --ids, --root, --inputs, --input, --weight, --param, --iterations, --orient and --reach.
/// The graph must outlive it.
Problem read_problem(Settings& settings, const Graph& graph);

/// Those of `--weight random`.
std::vector<double> random_weights(const Graph& graph, std::uint64_t seed);

}  // namespace locus
