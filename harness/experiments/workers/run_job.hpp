#pragma once

#include "locus/actors/remote/graph_part.hpp"
#include "locus/actors/remote/shard_group.hpp"
#include "locus/harness/experiments/workers/orders.hpp"
#include "locus/harness/inference/sampling/plan.hpp"
#include "locus/harness/runs/runner.hpp"
#include "locus/harness/runs/scenario.hpp"

namespace locus {

/// A worker's own copy of what a client runs or samples, set up from the same options.
class RunJob {
 public:
  /// With a `part` of a split run, it is for those vertices alone. The monitor must outlive it.
  RunJob(Scenario scenario, std::optional<GraphPart> part, Monitor& monitor);
  RunJob(Instance instance, const SamplingOptions& options, Execution execution, Monitor& monitor);

  /// For an order of runs, shards or samples, after its first word.
  std::string answer(Order order, Unpacker& in, const PeerDialler& dialler);

 private:
  void agree_to(RunTerms terms, bool without_engine);
  void run(std::uint32_t first, std::uint32_t count, Packer& out) const;
  const Protocol& protocol() const;
  const Problem& problem() const;

  Monitor& monitor_;
  /// Either this, or the next two.
  std::optional<Scenario> scenario_;
  std::optional<Instance> instance_;
  SamplingPlan plan_;
  Execution execution_;
  Arc arc_offset_ = 0;
  /// The last order's, and what follows from them.
  std::optional<RunTerms> terms_;
  std::optional<Runner> runner_;
  std::optional<std::uint32_t> sharded_sample_;
  std::optional<ShardGroup> shards_;
};

}  // namespace locus
