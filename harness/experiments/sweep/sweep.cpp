#include "locus/harness/experiments/sweep/sweep.hpp"

#include <algorithm>
#include <atomic>
#include <deque>
#include <mutex>

#include "locus/harness/options/scenario.hpp"
#include "locus/harness/experiments/sweep/results.hpp"
#include "locus/harness/experiments/sweep/row_executor.hpp"
#include "locus/models/base/parallel.hpp"

namespace locus {
namespace {

/// The rows that wait for a thread.
class Backlog {
 public:
  std::optional<std::size_t> take() {
    const std::scoped_lock lock(mutex_);
    if (rows_.empty()) return std::nullopt;
    const std::size_t row = rows_.front();
    rows_.pop_front();
    return row;
  }
  void add(std::size_t row) {
    const std::scoped_lock lock(mutex_);
    rows_.push_back(row);
  }
  std::size_t size() const {
    const std::scoped_lock lock(mutex_);
    return rows_.size();
  }

 private:
  mutable std::mutex mutex_;
  std::deque<std::size_t> rows_;
};

/// Stops the other rows as well, once one has met a failure that is not its own: a full disk.
class LaneMonitor final : public Monitor {
 public:
  explicit LaneMonitor(const Monitor& outer) : outer_(outer) {}
  bool cancelled() const override { return failed_ || outer_.cancelled(); }

  void run_lanes(std::size_t count, const std::function<void(std::size_t)>& lane) {
    std::exception_ptr first;
    parallel_for(count, static_cast<unsigned>(count), [&](std::size_t index) {
      try {
        lane(index);
      } catch (...) {
        if (!failed_.exchange(true)) first = std::current_exception();
      }
    });
    if (first) std::rethrow_exception(first);
  }

 private:
  const Monitor& outer_;
  std::atomic<bool> failed_ = false;
};

class RowRunner {
 public:
  RowRunner(const Sweep& sweep, Results& results, Monitor& monitor)
      : sweep_(sweep), results_(results), monitor_(monitor), lanes_(monitor) {}

  void work_here(Backlog& backlog, unsigned threads) {
    const std::size_t lanes = std::min<std::size_t>(threads, backlog.size());
    lanes_.run_lanes(lanes, [&](std::size_t) {
      while (const auto row = backlog.take()) {
        lanes_.check();
        record(*row, measure(sweep_.experiment, settings_of(*row),
                             static_cast<unsigned>(threads / lanes), lanes_));
      }
    });
  }

  /// Returns the rows that are left to do.
  std::vector<std::size_t> work_elsewhere(std::vector<std::size_t> rows, RowExecutor& executor) {
    return executor.measure_rows(sweep_.experiment,
                                 {std::move(rows), std::bind_front(&RowRunner::settings_of, this),
                                  std::bind_front(&RowRunner::record, this)},
                                 monitor_);
  }

 private:
  Settings settings_of(std::size_t row) const { return sweep_.grid.settings(row, results_.seed()); }

  void record(std::size_t row, const Measurement& measurement) {
    const std::scoped_lock lock(mutex_);
    results_.add(row, measurement);
    monitor_.progress("rows", static_cast<double>(results_.size()),
                      static_cast<double>(sweep_.grid.size()));
  }

  const Sweep& sweep_;
  Results& results_;
  Monitor& monitor_;
  LaneMonitor lanes_;
  std::mutex mutex_;
};

}  // namespace

void run_sweep(const Sweep& sweep, Results& results, unsigned threads, RowExecutor* executor,
               Monitor& monitor) {
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < sweep.grid.size(); ++row) {
    if (!results.has(row)) rows.push_back(row);
  }
  RowRunner runner(sweep, results, monitor);
  if (executor != nullptr) rows = runner.work_elsewhere(std::move(rows), *executor);
  Backlog here;
  for (const std::size_t row : rows) here.add(row);
  runner.work_here(here, threads);
}

}  // namespace locus
