#include "locus/harness/sweep/sweep.hpp"

#include <algorithm>
#include <atomic>
#include <deque>
#include <mutex>

#include "locus/harness/options/scenario.hpp"
#include "locus/harness/sweep/results.hpp"
#include "locus/harness/workers/orders.hpp"
#include "locus/harness/workers/workers.hpp"
#include "locus/models/base/parallel.hpp"

namespace locus {
namespace {

/// The rows that wait for a thread or a worker.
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
class Foreman final : public Monitor {
 public:
  explicit Foreman(const Monitor& outer) : outer_(outer) {}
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

class Crew {
 public:
  Crew(const Sweep& sweep, Results& results, Monitor& monitor)
      : sweep_(sweep), results_(results), monitor_(monitor), foreman_(monitor) {}

  void work_here(Backlog& backlog, unsigned threads) {
    const std::size_t lanes = std::min<std::size_t>(threads, backlog.size());
    foreman_.run_lanes(lanes, [&](std::size_t) {
      while (const auto row = backlog.take()) {
        foreman_.check();
        record(*row, measure(sweep_.experiment, settings_of(*row),
                             static_cast<unsigned>(threads / lanes), foreman_));
      }
    });
  }

  /// Leaves in the backlog what no worker is left to do.
  void work_elsewhere(Backlog& backlog, Workers& workers) {
    if (backlog.size() == 0) return;
    workers.connect(monitor_);
    // A worker that is lost late hands its rows back after the other lanes have ended.
    while (backlog.size() > 0) {
      const std::vector<std::size_t> lanes = workers.one_for_each_thread(backlog.size());
      if (lanes.empty()) return;
      foreman_.run_lanes(lanes.size(), [&](std::size_t i) { lend(backlog, workers, lanes[i]); });
    }
  }

 private:
  Settings settings_of(std::size_t row) const { return sweep_.grid.settings(row, results_.seed()); }

  void lend(Backlog& backlog, Workers& workers, std::size_t worker) {
    std::optional<std::size_t> row;
    try {
      const std::unique_ptr<Line> line = workers.open_line(worker, foreman_);
      while ((row = backlog.take())) {
        const Settings settings = settings_of(*row);
        std::string order;
        try {
          order = row_order(sweep_.experiment, settings, read_named_files(settings));
        } catch (const Error&) {
          // A file that cannot be sent makes the row fail as it would without workers.
          record(*row, measure(sweep_.experiment, settings, 1, foreman_));
          continue;
        }
        record(*row, unpack_measurement(sweep_.experiment, line->ask(order, foreman_)));
      }
    } catch (const LineLost& loss) {
      workers.give_up(worker, loss);
      if (row) backlog.add(*row);
    }
  }

  void record(std::size_t row, const Measurement& measurement) {
    const std::scoped_lock lock(mutex_);
    results_.add(row, measurement);
    monitor_.progress("rows", static_cast<double>(results_.size()),
                      static_cast<double>(sweep_.grid.size()));
  }

  const Sweep& sweep_;
  Results& results_;
  Monitor& monitor_;
  Foreman foreman_;
  std::mutex mutex_;
};

}  // namespace

void run_sweep(const Sweep& sweep, Results& results, unsigned threads, Workers* workers,
               Monitor& monitor) {
  Backlog here;
  Backlog elsewhere;
  for (std::size_t row = 0; row < sweep.grid.size(); ++row) {
    if (results.has(row)) continue;
    const bool travels = workers != nullptr && !runs_code(sweep.grid.settings(row, results.seed()));
    (travels ? elsewhere : here).add(row);
  }
  Crew crew(sweep, results, monitor);
  if (workers != nullptr) crew.work_elsewhere(elsewhere, *workers);
  while (const auto row = elsewhere.take()) here.add(*row);
  crew.work_here(here, threads);
}

}  // namespace locus
