#pragma once

#include "locus/actors/remote/archive.hpp"
#include "locus/harness/experiments/sweep/row_executor.hpp"
#include "locus/harness/experiments/workers/orders.hpp"
#include "locus/harness/experiments/workers/pool.hpp"
#include "locus/harness/inference/sampling/batches.hpp"

namespace locus {

/// A worker runs no user's code, and so has no files to report.
template <class Archive>
void serialize(Archive& archive, Measurement& measurement) {
  archive(measurement.cells, measurement.unused, measurement.from_checker);
}

template <class Archive>
void serialize(Archive& archive, DrawnBatch& batch) {
  archive(batch.batch.count, batch.values, batch.infeasible, batch.marks, batch.cost,
          batch.gave_up);
}

}  // namespace locus
