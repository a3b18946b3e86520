#pragma once

#include <functional>

#include "locus/actors/remote/archive.hpp"
#include "locus/harness/experiments/workers/orders.hpp"
#include "locus/harness/experiments/workers/pool.hpp"
#include "locus/harness/inference/sampling/batches.hpp"

namespace locus {

/// Consecutive samples to be computed elsewhere.
struct RemoteSamples {
  Order order = Order::runs;
  SampleRange range;
  /// How many values one sample has, and how many samples one thread takes at a time.
  std::size_t size = 0;
  std::uint32_t lanes = 1;
};

/// Takes between one and `most` samples from an answer. Returns how many, or nothing to stop.
using SampleReader = std::function<std::optional<std::size_t>(Unpacker& answer, std::size_t most)>;

/// Deals the samples out, and passes `take` the answers in order.
/// Returns early if no worker is left.
void spread_samples(WorkerPool& workers, const RemoteSamples& samples, const SampleReader& take,
                    const Monitor& monitor);

/// The same for runs from `input.options.sample` on. Where there are fewer simulated runs than
/// workers and the graph is large, each run is split among them all; then a lost worker is a
/// Refusal.
void run_on_workers(WorkerPool& workers, const RunInput& input, std::uint32_t count,
                    const std::function<bool(RunResult&)>& take, Monitor& monitor);

/// Samples that need no engine. Returns early if no worker is left.
void compute_on_workers(WorkerPool& workers, const SamplingPlan& plan, const Execution& execution,
                        std::uint32_t first, std::uint32_t count, const BatchConsumer& take,
                        const Monitor& monitor);

LOCUS_PACK_FIELDS(SampleCost, rounds, messages, bits, largest_message)

template <class Archive>
void serialize(Archive& archive, DrawnBatch& batch) {
  archive(batch.batch.count, batch.values, batch.infeasible, batch.marks, batch.cost,
          batch.gave_up);
}

}  // namespace locus
