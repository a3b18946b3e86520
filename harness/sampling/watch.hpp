#pragma once

#include <optional>
#include <span>
#include <vector>

#include "locus/protocols/samplers/arrays/chain_run.hpp"

namespace locus {

/// R-hat compares so many of the first samples.
constexpr std::uint32_t most_watched_chains = 16;
constexpr std::uint32_t fewest_watched_iterations = 8;

/// One chain's second half: for each of some summaries of a state, its values over time.
using Watch = std::vector<std::vector<double>>;

/// Runs all the chain's iterations, and watches the batch's first `count` samples.
std::vector<Watch> run_watched(const Chain& chain, ChainRun& run, std::uint32_t count,
                               Monitor& monitor);

/// Gelman and Rubin's R-hat with each chain split in two, the largest over the summaries. It is
/// infinite if chains stand still in different places, and nothing if all stand in the same.
std::optional<double> split_r_hat(std::span<const Watch> watches);

}  // namespace locus
