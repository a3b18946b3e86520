#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>

#include "locus/harness/inference/sampling/plan.hpp"
#include "locus/harness/runs/runner.hpp"
#include "locus/protocols/samplers/core/array_form.hpp"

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

  /// Commits the metrics and the trace. Reports what Runner::finish does, and `protocol`,
  /// `samples`, `iterations`, `infeasible`, `guarantee` and, without a guarantee, `evidence`.
  void finish(Report& report, Monitor& monitor = no_monitor());

  const SamplingPlan& plan() const { return plan_; }
  /// The plan's, unless the network lets faults through to the protocol.
  Guarantee guarantee() const;
  std::uint32_t drawn() const { return drawn_; }
  std::uint64_t infeasible() const { return infeasible_; }
  /// Of as many of the first samples as were watched for R-hat.
  const std::vector<Watch>& watches() const { return watches_; }
  /// The engine, the total cost, and the run that failed.
  const Runner& runner() const { return runner_; }

 private:
  bool has_arrays(std::uint32_t count) const;
  bool draw_on_engine(std::uint32_t count, const Consumer& consume, Monitor& monitor);
  bool draw_in_arrays(std::uint32_t count, const Consumer& consume, Monitor& monitor);
  bool take(const DrawnBatch& samples, const Consumer& consume, Monitor& monitor);
  /// Nothing if a run that was made to find it did not complete.
  std::optional<RunCost> network_cost(const DrawnBatch& samples, Monitor& monitor);
  void count_infeasible(std::uint64_t count);

  SamplingPlan plan_;
  Runner runner_;
  /// Of samples from arrays: the usual cost, or relayed ones by their logical rounds.
  std::map<std::uint32_t, RunCost> known_costs_;
  std::vector<Watch> watches_;
  std::uint32_t drawn_ = 0;
  std::uint64_t infeasible_ = 0;
  /// The runs that gave no sample.
  std::uint32_t rejected_ = 0;
};

/// Anything but a small integer is outside every domain.
Value as_value(const Output& output);

/// `guarantee` and its line.
void report_guarantee(Report& report, const Guarantee& guarantee);

}  // namespace locus
