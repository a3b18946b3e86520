#pragma once

#include <functional>
#include <vector>

#include "locus/harness/experiments/sweep/measures.hpp"

namespace locus {

/// Measures a sweep's rows somewhere other than on this process's threads.
class RowExecutor {
 public:
  /// Any thread may call the two functions.
  struct Rows {
    std::vector<std::size_t> numbers;
    std::function<Settings(std::size_t row)> settings_of;
    std::function<void(std::size_t row, const Measurement&)> record;
  };

  virtual ~RowExecutor() = default;

  /// Returns the rows that it leaves for the caller to measure, in order.
  virtual std::vector<std::size_t> measure_rows(const Experiment& experiment, const Rows& rows,
                                                const Monitor& monitor) = 0;
};

}  // namespace locus
