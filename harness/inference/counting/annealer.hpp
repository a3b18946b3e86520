#pragma once

#include "locus/harness/inference/counting/count_options.hpp"
#include "locus/harness/inference/counting/scan_network.hpp"
#include "locus/harness/inference/sampling/plan.hpp"
#include "locus/protocols/annealing/path.hpp"

namespace locus {

/// Runs the batches of an estimate, with their starts, on an engine. Threads may share one.
class Annealer {
 public:
  /// `feasible` is the state that find_feasible_state gives. The instance must outlive this.
  Annealer(const Instance& instance, const State& feasible, const CountOptions& options);

  /// The numbers depend on the instance, the options, the seed and the batch, and not on the
  /// engine, the threads or earlier calls. Throws a Refusal if a start has no guaranteed sampler.
  BatchResult run(const RunBatch& batch, unsigned threads, Monitor& monitor) const;

  /// How the target is sampled. It is worked out once. Throws a Refusal if nothing is guaranteed.
  const SamplingPlan& target_plan(Monitor& monitor) const;
  /// About what one thread takes for a sample of the target. It is timed once, for at most about
  /// `patience` seconds.
  double seconds_per_start(double patience, Monitor& monitor) const;
  /// The likely state whose values RunBatch::pinned fixes.
  const State& reference(Monitor& monitor) const;

  const Instance& instance() const { return instance_; }
  const AnnealingPath& path() const { return path_; }
  const ScanNetwork& network() const { return network_; }

 private:
  std::vector<State> starts(const RunBatch& batch, const Model& model, unsigned threads,
                            BatchResult& result, Monitor& monitor) const;

  const Instance& instance_;
  AnnealingPath path_;
  ScanNetwork network_;
  SamplingOptions sampling_;
  mutable std::recursive_mutex mutex_;
  mutable std::optional<SamplingPlan> target_plan_;
  mutable std::optional<State> reference_;
  mutable std::optional<double> seconds_per_start_;
};

}  // namespace locus
