#include "locus/harness/sampling/method.hpp"

#include <algorithm>

#include "locus/models/base/text.hpp"
#include "locus/protocols/overlay/overlay.hpp"
#include "locus/protocols/samplers/network/protocols.hpp"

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

Guarantee guarantee_after(const Proofs& proofs, std::uint32_t iterations, double epsilon) {
  const Bound* bound = proofs.tightest(iterations);
  if (bound == nullptr) return {.reason = proofs.obstacle};
  const double proved = bound->at(iterations);
  if (proved == 0 && bound->is_exact()) return {Guarantee::Kind::exact, 0, bound->condition};
  if (proved <= epsilon) return {Guarantee::Kind::bounded, epsilon, bound->condition};

  std::string reason = fmt::format("too few iterations for {}", bound->condition);
  if (proved < 1) reason += fmt::format(": they prove only a total variation of {:.3g}", proved);
  if (const Bound* quickest = proofs.quickest(epsilon)) {
    reason +=
        fmt::format("; {:g} takes {}", epsilon, with_commas(*quickest->iterations_for(epsilon)));
  }
  return {.reason = reason};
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

std::uint64_t rounds_of(const Chain& chain) {
  if (chain.kind == ChainKind::async_metropolis) return 0;
  if (chain.kind != ChainKind::chromatic || chain.iterations == 0) return chain.iterations;
  return chain.classes->coloring_rounds + chain.classes->members.size() * chain.iterations;
}

SamplingPlan chain_plan(const Instance& instance, std::string name, Method method, double epsilon) {
  const Chain& chain = *method.chain;
  const std::uint64_t rounds = method.placement->network_rounds(rounds_of(chain));
  if (rounds >= no_limit) {
    throw Refusal("{} of {} are more than the limit of {} rounds",
                  counted(chain.iterations, "iteration"), name, with_commas(no_limit - 1));
  }
  method.problem.iterations = chain.iterations;
  const bool is_self_timed = chain.kind == ChainKind::chromatic;
  method.protocol = method.placement->on_network(
      chain_protocol(chain), is_self_timed ? std::nullopt : std::optional(chain.iterations));
  return {.instance = &instance,
          .protocol = std::move(name),
          .iterations = chain.iterations,
          .guarantee = guarantee_after(*method.proofs, chain.iterations, epsilon),
          .expected_rounds = rounds,
          .epsilon = epsilon,
          .method = std::make_shared<Method>(std::move(method))};
}

const char* name_of(Guarantee::Kind kind) {
  constexpr std::array names{"exact", "bounded", "none"};
  return names.at(static_cast<std::size_t>(kind));
}

SamplingPlan SamplingPlan::with_iterations(std::uint32_t count) const {
  if (!iterations) throw InputError("{} has no number of iterations", printable(protocol));
  Method changed = *method;
  if (changed.chain) {
    changed.chain->iterations = count;
    return chain_plan(*instance, protocol, std::move(changed), epsilon);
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
