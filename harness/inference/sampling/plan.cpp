#include "locus/harness/inference/sampling/plan.hpp"

#include "locus/harness/inference/sampling/advice.hpp"
#include "locus/harness/inference/sampling/planner.hpp"

namespace locus {
namespace {

std::string ways_forward(Planner& planner, const SamplerChoice& choice) {
  const Instance& instance = planner.instance();
  if (instance.is_spanning_tree()) return "--protocol auto is exact";
  if (choice.is_auto()) {
    const std::string chain = unproved_way(instance, false);
    const std::string nearest = nearest_proved_model(instance);
    if (nearest.empty()) return chain + " samples without a guarantee";
    return fmt::format("--model {} has a guarantee on this graph, and {} samples without one",
                       nearest, chain);
  }
  const std::optional<SamplingPlan> other = planner.quickest_chain();
  std::string ways = other ? fmt::format("--protocol {} has a guarantee", other->protocol)
                           : "--protocol auto looks for a sampler with a guarantee";
  if (choice.is_chain()) ways += ", and --iterations T samples without a guarantee";
  if (choice.sampler->facts().may_need_patience) ways += ", and --max-rounds N tries for longer";
  return ways;
}

}  // namespace

SamplingPlan plan_sampling(const Instance& instance, const SamplingOptions& options,
                           Monitor& monitor) {
  Planner planner(instance, options, monitor);
  if (options.user_protocol) return planner.plan_user_sampler();
  const SamplerChoice choice = parse_sampler(options.protocol);
  SamplingPlan plan;
  try {
    plan = planner.plan(choice);
  } catch (const Refusal& refusal) {
    if (planner.is_unsatisfiable()) throw no_feasible_state();
    const bool is_auto = choice.is_auto();
    if (options.iterations) {
      throw Refusal("{} cannot run: {}",
                    (is_auto ? auto_stages().chains.front() : choice.sampler)->name(),
                    refusal.what());
    }
    throw Refusal("{} a guarantee here: {}. {}",
                  is_auto ? "no sampler has" : choice.sampler->name() + " lacks", refusal.what(),
                  ways_forward(planner, choice));
  }
  return with_arrays(std::move(plan), monitor);
}

}  // namespace locus
