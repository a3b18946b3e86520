#pragma once

#include "locus/actors/remote/archive.hpp"
#include "locus/harness/experiments/sweep/row_executor.hpp"
#include "locus/harness/experiments/workers/pool.hpp"

namespace locus {

LOCUS_PACK_FIELDS(Measurement, cells, unused, from_checker)

/// Keeps each thread of each worker busy with a row. Returns the rows that are left, in order.
std::vector<std::size_t> measure_rows_on(WorkerPool& pool, const Experiment& experiment,
                                         const RowExecutor::Rows& rows, const Monitor& monitor);

}  // namespace locus
