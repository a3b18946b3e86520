#pragma once

#include "locus/actors/remote/archive.hpp"
#include "locus/harness/inference/sampling/batches.hpp"
#include "locus/harness/experiments/workers/pool.hpp"

namespace locus {

/// Samples that need no engine. Returns early if no worker is left.
void compute_on_workers(WorkerPool& workers, const SamplingPlan& plan, const Execution& execution,
                        std::uint32_t first, std::uint32_t count, const BatchConsumer& take,
                        const Monitor& monitor);

LOCUS_PACK_FIELDS(SampleCost, rounds, messages, bits, largest_message)

template <class Archive>
void serialize(Archive& archive, DrawnBatch& batch) {
  archive(batch.batch.count, batch.values, batch.infeasible, batch.marks, batch.cost,
          batch.gave_up);
}

}  // namespace locus
