#pragma once

#include <functional>
#include <vector>

#include "locus/harness/sampling/method.hpp"
#include "locus/harness/sampling/watch.hpp"

namespace locus {

/// Consecutive samples that were computed without an engine.
struct Block {
  Batch batch;
  /// The states, one after another.
  std::vector<Value> values;
  std::uint32_t infeasible = 0;
  MarkCounts marks{};
  /// Of the first samples of a chain without a guarantee.
  std::vector<Watch> watches;
  /// Where it differs from sample to sample. Then the block has only one.
  std::optional<SampleCost> cost;
  /// `cftp` would have gone past the limit on rounds.
  bool gave_up = false;
};

/// For a chain with an array form, `cftp` or `exact`.
Block compute_block(const SamplingPlan& plan, const Batch& batch, std::uint32_t max_rounds,
                    Monitor& monitor);

/// Returns whether to go on.
using BlockConsumer = std::function<bool(const Block&)>;

/// The samples from `first` on, in order, on the execution's threads.
void compute_blocks(const SamplingPlan& plan, const Execution& execution, std::uint32_t first,
                    std::uint32_t count, const BlockConsumer& take, Monitor& monitor);

}  // namespace locus
