#pragma once

#include "locus/actors/core/run_input.hpp"

namespace locus {

/// Runs one sample. Several threads may each run their own at once.
RunResult run_protocol(const Protocol& protocol, const Problem& problem, const RunOptions& options,
                       Monitor& monitor = no_monitor());

/// Cuts the vertices into consecutive parts of about equal work, one for each thread worth using.
/// Part i has the vertices from result[i] up to result[i + 1].
std::vector<Vertex> split_vertices(const Graph& graph, const RunOptions& options);

/// False in a build without threads.
extern const bool has_actors;

// These need a network in the options.
RunResult run_lockstep(const RunInput& input, Monitor& monitor);
RunResult run_simulated(const RunInput& input, Monitor& monitor);
RunResult run_actors(const RunInput& input, Monitor& monitor);

}  // namespace locus
