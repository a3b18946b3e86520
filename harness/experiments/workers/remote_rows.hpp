#pragma once

#include "locus/actors/remote/archive.hpp"
#include "locus/harness/experiments/sweep/row_executor.hpp"
#include "locus/harness/experiments/workers/pool.hpp"

namespace locus {

LOCUS_PACK_FIELDS(Measurement, cells, unused, from_checker)

/// The order with which a worker runs a row. None if that has to stay here.
using RowOrders = std::function<std::optional<std::string>(std::size_t row, std::uint64_t seed)>;

/// Keeps each thread of each worker busy with a row. Returns the rows that are left, in order.
std::vector<std::size_t> measure_rows_on(WorkerPool& pool, const Experiment& experiment,
                                         const RowExecutor::Rows& rows, const RowOrders& orders,
                                         const Monitor& monitor);

}  // namespace locus
