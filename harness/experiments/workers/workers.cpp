#include "locus/harness/experiments/workers/workers.hpp"

#include <algorithm>

#include "locus/harness/experiments/workers/remote_count.hpp"
#include "locus/harness/experiments/workers/remote_rows.hpp"
#include "locus/harness/experiments/workers/remote_runs.hpp"

namespace locus {

void Workers::run(const RunInput& input, std::uint32_t count, const ResultConsumer& take,
                  Monitor& monitor) {
  run_on_workers(*pool_, input, count, take, monitor);
}

void Workers::compute(const SamplingPlan& plan, const Execution& execution, std::uint32_t first,
                      std::uint32_t count, const BatchConsumer& take, const Monitor& monitor) {
  compute_on_workers(*pool_, plan, execution, first, count, take, monitor);
}

std::vector<BatchResult> Workers::anneal(const Annealer& annealer,
                                         std::span<const RunBatch> batches, Monitor& monitor) {
  return run_batches_on(*pool_, annealer, batches, monitor);
}

std::vector<std::size_t> Workers::measure_rows(const Experiment& experiment, const Rows& rows,
                                               const Monitor& monitor) {
  return measure_rows_on(*pool_, experiment, rows, order_for_row, monitor);
}

}  // namespace locus
