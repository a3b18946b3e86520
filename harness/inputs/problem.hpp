#pragma once

#include "locus/harness/options/settings.hpp"
#include "locus/protocols/interface/local.hpp"

namespace locus {

/// Reads the options of the group "Problem", and --iterations. The graph must outlive it.
Problem read_problem(Settings& settings, const Graph& graph);

/// By vertex, the place of the next among its neighbours. Each ring runs from its first vertex to
/// the first of that one's neighbours, and on. Throws an InputError for another graph.
std::vector<Port> ring_orientation(const Graph& graph);

/// Those of `--weight random`.
std::vector<double> random_weights(const Graph& graph, std::uint64_t seed);

}  // namespace locus
