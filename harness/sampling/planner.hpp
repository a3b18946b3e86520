#pragma once

#include <map>
#include <optional>

#include "locus/harness/sampling/method.hpp"
#include "locus/harness/sampling/pilots.hpp"
#include "locus/models/exact/feasible.hpp"

namespace locus {

/// Plans any number of samplers for one instance, and does each piece of analysis once.
/// Its arguments must outlive it.
class Planner {
 public:
  Planner(const Instance& instance, const SamplingOptions& options, Monitor& monitor)
      : instance_(instance), options_(options), monitor_(monitor) {}

  /// Throws a Refusal that gives just the obstacle. A plan for `exact` has yet to eliminate.
  SamplingPlan plan(const SamplerChoice& choice);
  SamplingPlan plan_user_sampler();
  /// Does the elimination that a plan for `exact` still needs.
  void eliminate(SamplingPlan& plan);

  /// Z = 0 is proved.
  bool is_unsatisfiable();
  /// The LOCAL chain whose bound takes the fewest rounds, if any has one.
  std::optional<SamplingPlan> quickest_chain();

 private:
  const std::shared_ptr<const Placement>& placement();
  const LocalModel& model() { return *placement()->model(); }
  Prover& prover();
  const FeasibleSearch& feasible_search();
  bool has_zeros() const;

  SamplingPlan plan_automatically();
  SamplingPlan plan_chain(const SamplerChoice& choice);
  std::shared_ptr<const Start> choose_start(const Chain& chain, bool has_bound);
  SamplingPlan plan_cftp(Patience patience);
  SamplingPlan plan_partial_rejection(Patience patience);
  SamplingPlan plan_jvv(std::optional<std::uint32_t> radius);
  SamplingPlan plan_exact();
  /// `pilot` is missing where the user has set a limit instead.
  SamplingPlan self_stopping_plan(std::shared_ptr<const Protocol> protocol, std::string reason,
                                  std::optional<PilotResult> pilot, Method method = {});
  bool needs_pilot() const;

  const Instance& instance_;
  const SamplingOptions& options_;
  Monitor& monitor_;
  std::shared_ptr<const Placement> placement_;
  std::optional<Prover> prover_;
  std::optional<FeasibleSearch> feasible_;
  std::optional<Elimination> elimination_;
  std::shared_ptr<const ColorClasses> classes_;
  std::map<Patience, PilotResult> cftp_pilots_;
};

}  // namespace locus
