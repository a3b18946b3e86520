#pragma once

#include <map>
#include <optional>
#include <variant>

#include "locus/harness/inference/sampling/method.hpp"

namespace locus {

/// Plans any number of samplers for one instance, and does each piece of analysis once.
/// Its arguments must outlive it.
class Planner final : public ModelAnalysis {
 public:
  Planner(const Instance& instance, const SamplingOptions& options, Monitor& monitor)
      : ModelAnalysis(instance, monitor), options_(options) {}

  /// Throws a Refusal that gives just the obstacle. The plan still needs with_arrays().
  SamplingPlan plan(const SamplerChoice& choice);
  SamplingPlan plan_user_sampler();
  /// Joining the variables of each factor would take far more than the model does, as at a hub.
  bool has_wide_factors() const;
  /// The samplers' own graph has been made.
  bool is_placed() const { return placement_ != nullptr; }
  /// The LOCAL chain whose bound takes the fewest rounds, if any has one.
  std::optional<SamplingPlan> quickest_chain();

  const std::shared_ptr<const LocalModel>& local_model() override { return placement()->model(); }
  PilotResult pilot(const Protocol& protocol, Patience patience) override;

 private:
  /// A plan, or the obstacle to it.
  using Attempt = std::variant<SamplingPlan, std::string>;

  const std::shared_ptr<const Placement>& placement();
  const Attempt& attempt(const SamplerHandle& sampler, Patience patience);
  /// Keeps in `best` the plan with the fewest rounds. Returns the obstacle, if there was one.
  std::string consider(std::optional<SamplingPlan>& best, const SamplerHandle& sampler,
                       Patience patience = Patience::long_lasting);
  SamplingPlan plan_automatically();
  /// Where no LOCAL chain has a bound, and no brief pilot has finished.
  SamplingPlan plan_by_any_means(const std::string& no_bound);

  const SamplingOptions& options_;
  std::shared_ptr<const Placement> placement_;
  std::map<std::pair<SamplerHandle, Patience>, Attempt> attempts_;
};

}  // namespace locus
