#pragma once

#include <functional>

#include "locus/harness/inference/sampling/method.hpp"

namespace locus {

/// Returns whether to go on.
using BatchConsumer = std::function<bool(const DrawnBatch&)>;

/// The samples from `first` on, in order, on the execution's threads. The plan has an array form.
void compute_batches(const SamplingPlan& plan, const Execution& execution, std::uint32_t first,
                     std::uint32_t count, const BatchConsumer& take, Monitor& monitor);

}  // namespace locus
