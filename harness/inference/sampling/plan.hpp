#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "locus/harness/inference/sampling/sampling_options.hpp"
#include "locus/protocols/samplers/core/guarantee.hpp"

namespace locus {

struct Method;

/// How an instance will be sampled, and what is proved of it. It depends on the instance and the
/// options, not on the seed. The instance must outlive it; copies are cheap.
struct SamplingPlan {
  const Instance* instance = nullptr;
  /// Never "auto".
  std::string protocol;
  /// Nothing for a sampler that decides by itself when to stop.
  std::optional<std::uint32_t> iterations;
  Guarantee guarantee;
  /// The rounds that one sample takes on the network: proved, or a pilot run's, or 0 if unknown.
  std::uint64_t expected_rounds = 0;
  /// False for a sampler without a vertex form.
  bool distributed = true;
  /// The total variation that was asked for.
  double epsilon = 0;
  std::shared_ptr<const Method> method;

  /// The same chain from the same start, for another number of iterations, with the guarantee that
  /// then holds. Throws an InputError if the sampler has no iterations.
  SamplingPlan with_iterations(std::uint32_t count) const;
  /// The proved total variation after so many iterations, at most 1. Nothing without a bound.
  std::optional<double> bound_at(std::uint32_t count) const;
};

/// Throws a Refusal, with the ways forward, if Z = 0, or if there is no guarantee and
/// `options.iterations` is not set. It may make pilot runs, and does the chosen sampler's set-up.
SamplingPlan plan_sampling(const Instance& instance, const SamplingOptions& options,
                           Monitor& monitor = no_monitor());
SamplingPlan plan_sampling(Instance&&, const SamplingOptions&, Monitor& = no_monitor()) = delete;

}  // namespace locus
