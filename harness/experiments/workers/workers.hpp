#pragma once

#include <memory>

#include "locus/harness/experiments/sweep/row_executor.hpp"
#include "locus/harness/inference/counting/annealer.hpp"
#include "locus/harness/inference/sampling/batch_executor.hpp"

namespace locus {

class WorkerPool;

/// The order with which a worker runs a row. None if that has to stay here.
using RowOrders = std::function<std::optional<std::string>(std::size_t row, std::uint64_t seed)>;

/// Does each kind of a command's work on the machines that `--workers` names.
class Workers : public BatchExecutor, public RowExecutor {
 public:
  explicit Workers(std::shared_ptr<WorkerPool> pool) : pool_(std::move(pool)) {}

  /// Where there are fewer simulated runs than workers and the graph is large, each run is split
  /// among them all; then a lost worker is a Refusal.
  void run(const RunInput& input, std::uint32_t count, const ResultConsumer& take,
           Monitor& monitor) override;
  void compute(const SamplingPlan& plan, const Execution& execution, std::uint32_t first,
               std::uint32_t count, const BatchConsumer& take, const Monitor& monitor) override;
  /// A BatchRunner. What no worker is left for is computed here.
  virtual std::vector<BatchResult> anneal(const Annealer& annealer,
                                          std::span<const RunBatch> batches, Monitor& monitor);
  /// Leaves the rows that name a user's code.
  std::vector<std::size_t> measure_rows(const Experiment& experiment, const Rows& rows,
                                        const Monitor& monitor) override;

  RowOrders order_for_row;

  WorkerPool& pool() const { return *pool_; }

 private:
  std::shared_ptr<WorkerPool> pool_;
};

}  // namespace locus
