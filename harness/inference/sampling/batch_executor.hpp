#pragma once

#include "locus/harness/inference/sampling/batches.hpp"
#include "locus/harness/runs/executor.hpp"

namespace locus {

/// An executor that can also compute samples without an engine.
class BatchExecutor : public Executor {
 public:
  /// Up to `count` samples from `first` on. `take` is called on the caller's thread, in order.
  virtual void compute(const SamplingPlan& plan, const Execution& execution, std::uint32_t first,
                       std::uint32_t count, const BatchConsumer& take, const Monitor& monitor) = 0;
};

}  // namespace locus
