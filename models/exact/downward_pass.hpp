#pragma once

#include "locus/models/exact/upward_pass.hpp"

namespace locus {

/// All marginals from a pass in logarithms that kept its messages and found Z > 0.
Marginals pass_downward(const EliminationPlan& plan, UpwardPass<double> upward, bool with_factors,
                        Monitor& monitor);

}  // namespace locus
