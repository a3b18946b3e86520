#include "locus/harness/inference/sampling/method.hpp"

#include <algorithm>
#include <utility>

#include "locus/models/base/text.hpp"
#include "locus/protocols/overlay/overlay.hpp"
#include "locus/protocols/samplers/core/chain_descriptor.hpp"

namespace locus {
namespace {

bool joins_every_scope(const Graph& graph, const Model& model) {
  for (Factor f = 0; f < model.factor_count(); ++f) {
    const auto scope = model.scope(f);
    for (std::size_t second = 1; second < scope.size(); ++second) {
      const auto neighbours = graph.neighbours(scope[second]);
      for (const Variable first : scope.first(second)) {
        if (!std::ranges::binary_search(neighbours, first)) return false;
      }
    }
  }
  return true;
}

}  // namespace

Placement::Placement(const Instance& instance) : instance_(instance) {
  if (instance.variables_are_edges() || !joins_every_scope(instance.graph, instance.model)) {
    logical_ = dependency_graph(instance.model);
  }
  model_ = std::make_shared<LocalModel>(instance.model, logical_ ? *logical_ : instance.graph);
}

std::shared_ptr<const Protocol> Placement::on_network(
    std::shared_ptr<const Protocol> inner, std::optional<std::uint32_t> last_round) const {
  if (!is_relayed()) return inner;
  if (inner->style() != Style::rounds) {
    throw Refusal("it has no rounds in which to relay messages, and this model needs relays");
  }
  std::vector<Vertex> hosts(model_->size());
  for (Variable v = 0; v < hosts.size(); ++v) hosts[v] = instance_.owner(v);
  return overlay(std::move(inner), instance_.graph, *logical_, std::move(hosts), last_round);
}

std::uint32_t round_limit(std::uint64_t rounds) {
  constexpr std::uint64_t default_max_rounds = 100'000;
  return static_cast<std::uint32_t>(
      std::clamp<std::uint64_t>(rounds, default_max_rounds, max_iterations));
}

SamplingPlan plan_for(const Instance& instance, const std::string& name, PreparedSampler prepared,
                      std::shared_ptr<const Placement> placement, double epsilon,
                      std::optional<std::uint32_t> max_rounds) {
  const auto method =
      std::make_shared<Method>(Method{.placement = std::move(placement),
                                      .problem = {.graph = &instance.graph},
                                      .chain = std::move(prepared.chain),
                                      .proofs = std::move(prepared.proofs),
                                      .make_arrays = std::move(prepared.make_arrays),
                                      .may_reject = prepared.may_reject,
                                      .is_easy = prepared.is_easy});
  SamplingPlan plan{.instance = &instance,
                    .protocol = name,
                    .guarantee = std::move(prepared.guarantee),
                    .distributed = method->placement != nullptr,
                    .epsilon = epsilon,
                    .method = method};
  const std::optional<Chain>& chain = method->chain;
  if (chain) plan.iterations = method->problem.iterations = chain->iterations;
  if (!plan.distributed) return plan;

  if (chain) {
    plan.expected_rounds = method->placement->network_rounds(chain->kind->rounds(*chain));
    if (plan.expected_rounds >= no_limit) {
      throw Refusal("{} of {} are more than the limit of {} rounds",
                    counted(chain->iterations, "iteration"), name, with_commas(no_limit - 1));
    }
  } else {
    const PilotResult pilot = prepared.pilot.value_or(PilotResult{.finished = true});
    plan.expected_rounds = method->placement->network_rounds(pilot.rounds);
    if (!pilot.finished) {
      throw Refusal("a pilot run had not finished after {}",
                    counted(plan.expected_rounds, "round"));
    }
    // The time to finish has a geometric tail, so a real run all but never meets this limit.
    method->max_rounds = max_rounds.value_or(round_limit(64 * plan.expected_rounds));
  }
  method->protocol =
      method->placement->on_network(std::move(prepared.vertex_form), prepared.last_round);
  return plan;
}

SamplingPlan with_arrays(SamplingPlan plan, Monitor& monitor) {
  Method method = *plan.method;
  if (method.make_arrays) method.arrays = std::exchange(method.make_arrays, nullptr)(monitor);
  plan.method = std::make_shared<Method>(std::move(method));
  return plan;
}

SamplingPlan SamplingPlan::with_iterations(std::uint32_t count) const {
  if (!iterations) throw InputError("{} has no number of iterations", printable(protocol));
  Method changed = *method;
  if (changed.chain) {
    changed.chain->iterations = count;
    PreparedSampler prepared = prepare_chain(*changed.chain, changed.proofs, epsilon);
    return with_arrays(
        plan_for(*instance, protocol, std::move(prepared), changed.placement, epsilon),
        no_monitor());
  }
  SamplingPlan plan = *this;
  plan.iterations = changed.problem.iterations = count;
  plan.method = std::make_shared<Method>(std::move(changed));
  return plan;
}

std::optional<double> SamplingPlan::bound_at(std::uint32_t count) const {
  const Bound* bound = method->proofs ? method->proofs->tightest(count) : nullptr;
  return bound == nullptr ? std::nullopt : std::optional(bound->at(count));
}

}  // namespace locus
