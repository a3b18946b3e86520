#pragma once

#include "locus/actors/remote/graph_part.hpp"
#include "locus/actors/remote/shard_group.hpp"
#include "locus/harness/runs/run_request.hpp"
#include "locus/harness/runs/runner.hpp"
#include "locus/harness/inference/sampling/plan.hpp"
#include "locus/harness/experiments/workers/orders.hpp"

namespace locus {

/// A worker's own copy of what a client runs or samples, set up from the same settings.
class RunJob {
 public:
  /// The monitor must outlive it.
  RunJob(Settings settings, Monitor& monitor);
  /// For the vertices of this part of a split run, and nothing else.
  RunJob(Settings settings, GraphPart part, Monitor& monitor);

  /// For an order of runs, shards or samples, after its first word.
  std::string answer(Order order, Unpacker& in, const PeerDialler& dialler);

 private:
  void agree_to(RunTerms terms, bool without_engine);
  void run(std::uint32_t first, std::uint32_t count, Packer& out) const;
  const Protocol& protocol() const;
  const Problem& problem() const;

  Monitor& monitor_;
  /// Either this, or the next two.
  std::optional<RunRequest> request_;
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
