#include "locus/harness/experiments/workers/packed_results.hpp"

#include <algorithm>
#include <mutex>
#include <set>

#include "locus/harness/experiments/workers/orders.hpp"
#include "locus/harness/experiments/workers/workers.hpp"
#include "locus/harness/output/terminal.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

class RowDealer {
 public:
  RowDealer(WorkerPool& pool, const Experiment& experiment, const RowExecutor::Rows& rows,
            const RowOrders& orders, const Monitor& monitor)
      : pool_(pool), experiment_(experiment), rows_(rows), orders_(orders), monitor_(monitor) {
    for (const std::size_t row : rows.numbers) {
      (orders(row, rows.seed) ? waiting_ : kept_).insert(row);
    }
  }

  std::vector<std::size_t> deal() {
    if (!waiting_.empty()) pool_.connect(monitor_);
    // A worker may hand a row back after the other lanes have ended.
    while (has_work()) {
      // It may be that only the last of the workers can do a row, so each gets a lane.
      const std::vector<std::size_t> lanes =
          pool_.one_for_each_thread(std::max(waiting_.size(), pool_.alive().size()));
      monitor_.run_lanes(lanes.size(), [&](std::size_t lane) { keep_busy(lanes[lane]); });
    }
    kept_.merge(waiting_);
    pool_.fall_back(WorkUnit::rows, kept_.size());
    return {kept_.begin(), kept_.end()};
  }

 private:
  std::set<std::size_t>::const_iterator next_for(std::size_t worker) const {
    return std::ranges::find_if(waiting_,
                                [&](std::size_t row) { return !beyond_.contains({row, worker}); });
  }
  /// Only while no lane runs.
  bool has_work() const {
    return std::ranges::any_of(
        pool_.alive(), [&](std::size_t worker) { return next_for(worker) != waiting_.end(); });
  }
  std::optional<std::size_t> take(std::size_t worker) {
    const std::scoped_lock lock(mutex_);
    const auto next = next_for(worker);
    if (next == waiting_.end()) return std::nullopt;
    return waiting_.extract(next).value();
  }
  void put(std::set<std::size_t>& rows, std::size_t row) {
    const std::scoped_lock lock(mutex_);
    rows.insert(row);
  }

  Measurement unpack_measurement(std::string_view answer) const {
    auto measurement = Unpacker(answer).get<Measurement>();
    Unpacker::require(measurement.cells.size() == experiment_.measures.size());
    for (std::string& cell : measurement.cells) cell = printable(cell);
    return measurement;
  }

  void settle(std::size_t row, std::size_t worker, const Measurement& measurement) {
    if (!measurement.machine_failed()) {
      rows_.record(row, measurement);
      return pool_.credit(worker, WorkUnit::rows, 1);
    }
    // The next row may be smaller, so the worker stays.
    log_line(fmt::format("locus: the worker at {} could not do row {}, and hands it on: {}",
                         pool_.tally().workers[worker].address, row + 1, measurement.cells.back()));
    const std::scoped_lock lock(mutex_);
    beyond_.emplace(row, worker);
    waiting_.insert(row);
  }

  void keep_busy(std::size_t worker) {
    std::optional<std::size_t> row;
    try {
      const std::unique_ptr<Connection> connection = pool_.open(worker, monitor_);
      while ((row = take(worker))) {
        if (const std::optional<std::string> order = orders_(*row, rows_.seed)) {
          settle(*row, worker, unpack_measurement(connection->ask(*order, monitor_)));
        } else {
          put(kept_, *row);
        }
      }
    } catch (const WorkerLost& loss) {
      pool_.give_up(worker, loss);
      if (row) put(waiting_, *row);
    }
  }

  WorkerPool& pool_;
  const Experiment& experiment_;
  const RowExecutor::Rows& rows_;
  const RowOrders& orders_;
  LaneMonitor monitor_;
  std::mutex mutex_;
  std::set<std::size_t> waiting_;
  std::set<std::size_t> kept_;
  /// The rows that a worker's machine could not do, as (row, worker).
  std::set<std::pair<std::size_t, std::size_t>> beyond_;
};

}  // namespace

std::vector<std::size_t> Workers::measure_rows(const Experiment& experiment, const Rows& rows,
                                               const Monitor& monitor) {
  return RowDealer(*pool_, experiment, rows, order_for_row, monitor).deal();
}

}  // namespace locus
