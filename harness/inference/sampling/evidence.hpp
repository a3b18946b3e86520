#pragma once

#include "locus/harness/inference/sampling/sampler.hpp"

namespace locus {

/// `evidence`: the acceptance rate, the infeasible samples, the undefined conditionals, and R-hat.
void report_evidence(Report& report, const Sampler& sampler, Monitor& monitor);

}  // namespace locus
