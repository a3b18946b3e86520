#pragma once

#include <span>

#include "locus/actors/core/run_input.hpp"

namespace locus {

/// Runs one sample. Several threads may each run their own at once. `history` gets its operations.
RunResult run_protocol(const Protocol& protocol, const Problem& problem, const RunOptions& options,
                       Monitor& monitor = no_monitor(), std::vector<Operation>* history = nullptr);

/// Adds to the result what the options' checker says of these operations.
void judge_history(const RunInput& input, std::span<const Operation> history, RunResult& result);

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
