#pragma once

#include <atomic>
#include <functional>
#include <vector>

#include "locus/harness/experiments/sweep/measures.hpp"
#include "locus/models/base/parallel.hpp"

namespace locus {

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

/// Measures a sweep's rows somewhere other than on this process's threads.
class RowExecutor {
 public:
  /// Any thread may call `record`.
  struct Rows {
    std::vector<std::size_t> numbers;
    std::uint64_t seed = 0;
    std::function<void(std::size_t row, const Measurement&)> record;
  };

  virtual ~RowExecutor() = default;

  /// Returns the rows that it leaves for the caller to measure, in order.
  virtual std::vector<std::size_t> measure_rows(const Experiment& experiment, const Rows& rows,
                                                const Monitor& monitor) = 0;
};

}  // namespace locus
