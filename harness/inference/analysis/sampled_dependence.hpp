#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "locus/models/gibbs/instance.hpp"
#include "locus/models/statistics/dependence.hpp"
#include "locus/models/statistics/pair_counts.hpp"

namespace locus {

struct DependenceSampling {
  std::uint32_t samples = 1024;
  /// The probability that the bound is wrong.
  double delta = 0.001;
  std::uint64_t seed = 0;
  EliminationOptions limits;
  /// About the most that extreme runs may take on one core. It is not compared with a clock.
  double seconds = 120;
};

struct SampledDependence {
  PairCounts counts;
  /// Where the samples came from, in words.
  std::string source;
  /// The dependence is no less.
  double least = 0;
};

/// Between the phases of two regions or, if they have no sides, the values of their one variable.
/// Throws a Refusal if no sampler has a guarantee.
SampledDependence sample_dependence(const Instance& instance, const std::vector<Region>& regions,
                                    const DependenceSampling& options, Monitor& monitor);

}  // namespace locus
