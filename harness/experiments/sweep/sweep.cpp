#include "locus/harness/experiments/sweep/sweep.hpp"

#include <algorithm>
#include <mutex>

#include "locus/harness/experiments/sweep/results.hpp"
#include "locus/harness/experiments/sweep/row_executor.hpp"

namespace locus {

void run_sweep(const Sweep& sweep, Results& results, unsigned threads, RowExecutor* executor,
               Monitor& monitor) {
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < sweep.grid.size(); ++row) {
    if (!results.has(row)) rows.push_back(row);
  }
  std::mutex mutex;
  const auto record = [&](std::size_t row, const Measurement& measurement) {
    const std::scoped_lock lock(mutex);
    results.add(row, measurement);
    monitor.progress("rows", static_cast<double>(results.size()),
                     static_cast<double>(sweep.grid.size()));
  };
  if (executor != nullptr) {
    rows = executor->measure_rows(sweep.experiment, {std::move(rows), results.seed(), record},
                                  monitor);
  }
  const std::size_t count = std::min<std::size_t>(threads, rows.size());
  std::atomic<std::size_t> next = 0;
  LaneMonitor lanes(monitor);
  lanes.run_lanes(count, [&](std::size_t) {
    for (std::size_t i = next++; i < rows.size(); i = next++) {
      lanes.check();
      record(rows[i], sweep.measure_row(rows[i], results.seed(), threads / count, lanes));
    }
  });
}

}  // namespace locus
