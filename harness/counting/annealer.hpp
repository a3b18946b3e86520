#pragma once

#include "locus/harness/counting/count_options.hpp"
#include "locus/harness/counting/ensemble.hpp"
#include "locus/harness/counting/path.hpp"
#include "locus/harness/sampling/plan.hpp"

namespace locus {

/// Does all the sampling of an estimate, a batch at a time. Any number of threads may share one.
class Annealer {
 public:
  /// `feasible` is the state that find_feasible_state gives. The instance must outlive this.
  Annealer(const Instance& instance, const State& feasible, const CountOptions& options);

  /// The numbers depend on the instance, the options, the seed and the batch, and not on the
  /// engine, the threads or earlier calls. Throws a Refusal if a start has no guaranteed sampler.
  BatchResult run(const RunBatch& batch, unsigned threads, Monitor& monitor) const;

  /// How the target is sampled. It is worked out once. Throws a Refusal if nothing is guaranteed.
  const SamplingPlan& target_plan(Monitor& monitor) const;
  /// The likely state whose values RunBatch::pinned fixes.
  const State& reference(Monitor& monitor) const;

  const Instance& instance() const { return instance_; }
  const AnnealingPath& path() const { return path_; }
  const SweepGround& ground() const { return ground_; }

 private:
  std::vector<State> starts(const RunBatch& batch, const Model& model, unsigned threads,
                            BatchResult& result, Monitor& monitor) const;
  std::vector<double> ratios(const RunBatch& batch, const Model& model, const Ensemble& ensemble,
                             Monitor& monitor) const;

  const Instance& instance_;
  AnnealingPath path_;
  SweepGround ground_;
  SamplingOptions sampling_;
  mutable std::recursive_mutex mutex_;
  mutable std::optional<SamplingPlan> target_plan_;
  mutable std::optional<State> reference_;
};

}  // namespace locus
