#pragma once

#include <optional>

#include "locus/harness/inference/sampling/changing_model.hpp"
#include "locus/harness/inference/sampling/sampler.hpp"

namespace locus {

/// A Sampler whose samples then follow the changes of a model, if there is one.
class FollowingSampler {
 public:
  /// `changing` may be null. The instance is then the one that is sampled.
  FollowingSampler(const Instance& instance, const ChangingModel* changing,
                   const SamplingOptions& options, const Execution& execution,
                   std::uint64_t expected_samples, Monitor& monitor);

  /// These are as a Sampler's.
  bool draw(std::uint32_t count, const Sampler::Consumer& consume, Monitor& monitor);
  void finish(Report& report, Monitor& monitor);
  const SamplingPlan& plan() const { return sampler_.plan(); }

 private:
  std::optional<Repairs> repairs_;
  RunObserver* observer_;
  Sampler sampler_;
};

}  // namespace locus
