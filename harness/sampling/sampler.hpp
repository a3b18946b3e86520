#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "locus/harness/execution/runner.hpp"
#include "locus/harness/sampling/plan.hpp"

namespace locus {

/// Draws the samples of a plan as an Execution says, and keeps their account. Sample i depends on
/// the plan, the seed and i alone. On `lockstep` it is fastest when asked for multiples of 64.
class Sampler {
 public:
  /// Called on the caller's thread, in order of samples. The values last only for the call.
  /// A user's sampler may give values outside the domains.
  using Consumer = std::function<void(std::span<const Value> sample)>;

  /// `expected_samples` chooses the engine, where the execution leaves that open.
  Sampler(SamplingPlan plan, Execution execution, std::uint64_t expected_samples);

  /// The next `count` samples. False if a run did not complete: then finish() says why.
  bool draw(std::uint32_t count, const Consumer& consume, Monitor& monitor = no_monitor());
  /// Later samples follow another plan for the same instance. Their numbers and the account go on.
  void switch_to(SamplingPlan plan);

  /// Commits the metrics and the trace. Reports what Runner::finish does, and `protocol`,
  /// `samples`, `iterations`, `infeasible`, `guarantee` and, without a guarantee, `evidence`.
  void finish(Report& report, Monitor& monitor = no_monitor());

  const SamplingPlan& plan() const { return plan_; }
  /// The plan's, unless the network lets faults through to the protocol.
  Guarantee guarantee() const;
  std::uint32_t drawn() const { return drawn_; }
  std::uint64_t infeasible() const { return infeasible_; }
  /// The engine, the total cost, and the run that failed.
  const Runner& runner() const { return runner_; }

 private:
  SamplingPlan plan_;
  Runner runner_;
  std::uint32_t drawn_ = 0;
  std::uint64_t infeasible_ = 0;
};

/// `guarantee` and its line.
void report_guarantee(Report& report, const Guarantee& guarantee);

}  // namespace locus
