#pragma once

#include <optional>
#include <span>
#include <vector>

#include "locus/harness/sampling/sampler.hpp"

namespace locus {

/// Gelman and Rubin's R-hat for traces of equal length, each split in two. It is infinite if they
/// stand still in different places, and nothing if they all stand in the same.
std::optional<double> split_r_hat(std::span<const std::vector<double>> traces);

/// `evidence`: the acceptance rate, the infeasible samples, the undefined conditionals, and R-hat.
/// For that, some of the samples' chains are run again and watched through their second halves.
void report_evidence(Report& report, const Sampler& sampler, Monitor& monitor);

}  // namespace locus
