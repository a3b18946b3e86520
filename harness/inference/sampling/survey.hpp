#pragma once

#include "locus/harness/inference/sampling/sampling_options.hpp"
#include "locus/harness/output/report.hpp"

namespace locus {

/// `protocols`: for each built-in sampler its guarantee or its obstacle, iterations and rounds.
/// `auto`: the one that would be chosen, or null.
void report_samplers(Report& report, const Instance& instance, const SamplingOptions& options,
                     Monitor& monitor);

}  // namespace locus
