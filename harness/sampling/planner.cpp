#include "locus/harness/sampling/planner.hpp"

#include <algorithm>

#include "locus/models/base/text.hpp"
#include "locus/protocols/samplers/jvv/jvv.hpp"
#include "locus/protocols/samplers/network/protocols.hpp"
#include "locus/protocols/samplers/rules/filter.hpp"

namespace locus {
namespace {

constexpr std::uint64_t default_max_rounds = 100'000;
/// A proved bound of so few rounds is taken without asking whether a pilot would be quicker.
constexpr std::uint64_t modest_rounds = 4096;

std::uint32_t round_limit(std::uint64_t rounds) {
  return static_cast<std::uint32_t>(
      std::clamp<std::uint64_t>(rounds, default_max_rounds, max_iterations));
}

void check_fit(const SamplerChoice& choice, const Model& model) {
  if ((choice.is(ChainKind::async_metropolis) || choice.flaw != Flaw::none) &&
      !model.is_pairwise()) {
    throw Refusal("it takes only factors of two variables");
  }
  for (const Table& table : model.tables()) {
    if (is_metropolis(choice.info->chain) && table.kind() == Table::Kind::dense &&
        table.arity() > max_checked_arity) {
      throw Refusal("it checks tables of at most {} variables", max_checked_arity);
    }
  }
}

/// Keeps in `best` the plan with the fewest rounds. Returns the obstacle, if there was one.
template <class Plan>
std::string consider(std::optional<SamplingPlan>& best, const Plan& plan) {
  try {
    SamplingPlan candidate = plan();
    if (!best || candidate.expected_rounds < best->expected_rounds) best = std::move(candidate);
    return "";
  } catch (const Refusal& refusal) {
    return refusal.what();
  }
}

}  // namespace

const std::shared_ptr<const Placement>& Planner::placement() {
  if (!placement_) placement_ = std::make_shared<Placement>(instance_);
  return placement_;
}

Prover& Planner::prover() {
  if (!prover_) prover_.emplace(model(), monitor_);
  return *prover_;
}

bool Planner::has_zeros() const {
  return std::ranges::any_of(instance_.model.tables(), &Table::has_zero);
}

const FeasibleSearch& Planner::feasible_search() {
  if (!feasible_) feasible_ = find_feasible_state(instance_.model, monitor_);
  return *feasible_;
}

bool Planner::is_unsatisfiable() {
  return instance_.model.is_plainly_unsatisfiable() ||
         (has_zeros() && feasible_search().outcome == FeasibleSearch::Outcome::none);
}

SamplingPlan Planner::plan(const SamplerChoice& choice) {
  // A chain with a bound is spared the search: the bound proves that Z > 0.
  const bool may_have_bound = choice.is_chain() || choice.info->kind == SamplerKind::automatic;
  if (may_have_bound ? instance_.model.is_plainly_unsatisfiable() : is_unsatisfiable()) {
    throw no_feasible_state();
  }
  switch (choice.info->kind) {
    case SamplerKind::automatic:
      return options_.iterations ? plan_chain(parse_sampler("luby-glauber")) : plan_automatically();
    case SamplerKind::chain:
      return plan_chain(choice);
    case SamplerKind::cftp:
      return plan_cftp(Patience::long_lasting);
    case SamplerKind::partial_rejection:
      return plan_partial_rejection(Patience::long_lasting);
    case SamplerKind::jvv:
      return plan_jvv(choice.radius);
    case SamplerKind::exact:
      break;
  }
  return plan_exact();
}

std::optional<SamplingPlan> Planner::quickest_chain() {
  std::optional<SamplingPlan> best;
  for (const char* name : {"luby-glauber", "chromatic", "local-metropolis", "lazy-metropolis"}) {
    consider(best, [&] { return plan_chain(parse_sampler(name)); });
  }
  return best;
}

SamplingPlan Planner::plan_automatically() {
  // A dependency graph that is too large leaves only elimination.
  std::optional<SamplingPlan> best;
  const std::string no_bound =
      consider(best, [&] { return plan_chain(parse_sampler("luby-glauber")); });
  if (placement_) best = quickest_chain();
  if (best && best->expected_rounds <= modest_rounds) return *best;
  if (!best && is_unsatisfiable()) throw no_feasible_state();

  if (placement_) {
    consider(best, [&] { return plan_cftp(Patience::brief); });
    if (!best || !options_.prefers_arrays) {
      consider(best, [&] { return plan_partial_rejection(Patience::brief); });
    }
  }
  if (best) return *best;
  std::string too_wide = "is not distributed";
  if (!options_.distributed_only)
    too_wide = "will not do: " + consider(best, [&] { return plan_exact(); });
  if (best) return *best;
  const std::string too_slow = consider(best, [&] { return plan_cftp(Patience::long_lasting); });
  if (best) return *best;
  throw Refusal("{}; cftp will not do: {}; exact {}", no_bound, too_slow, too_wide);
}

SamplingPlan Planner::plan_chain(const SamplerChoice& choice) {
  check_fit(choice, instance_.model);
  Chain chain{.kind = choice.info->chain, .model = placement()->model(), .flaw = choice.flaw};
  if (chain.kind == ChainKind::lazy_metropolis) {
    chain.activity = choice.activity ? *choice.activity : prover().best_activity();
  }
  Proofs proofs = chain.flaw == Flaw::none
                      ? prover().proofs(chain.kind, chain.activity, options_.epsilon)
                      : Proofs{.obstacle = "this chain is wrong on purpose"};
  if (chain.kind == ChainKind::lazy_metropolis) {
    for (Bound& bound : proofs.bounds)
      bound.condition += fmt::format(", p = {:.4g}", chain.activity);
  }

  if (options_.iterations) {
    chain.iterations = *options_.iterations;
  } else if (const Bound* bound = proofs.quickest(options_.epsilon)) {
    chain.iterations = *bound->iterations_for(options_.epsilon);
  } else if (proofs.bounds.empty()) {
    throw Refusal("{}", proofs.obstacle);
  } else {
    const Bound& best = *proofs.tightest(max_iterations);
    throw Refusal(
        "{}, proves no less than a total variation of {:.2g}, with rounding and the limit on "
        "iterations",
        best.condition, best.at(max_iterations));
  }
  chain.start = choose_start(chain, !proofs.bounds.empty());
  if (chain.kind == ChainKind::chromatic) {
    if (!classes_) classes_ = std::make_shared<ColorClasses>(model().graph());
    chain.classes = classes_;
  }
  return chain_plan(instance_, choice.name(),
                    {.placement = placement(),
                     .problem = {.graph = &instance_.graph},
                     .chain = chain,
                     .proofs = std::make_shared<Proofs>(std::move(proofs))},
                    options_.epsilon);
}

std::shared_ptr<const Start> Planner::choose_start(const Chain& chain, bool has_bound) {
  const Model& whole = instance_.model;
  const Start wanted = options_.start.value_or(Start{});
  if (has_bound || !has_zeros()) return std::make_shared<Start>(wanted);
  if (is_unsatisfiable()) throw no_feasible_state();
  const bool is_control = chain.kind == ChainKind::hogwild || options_.user_protocol;
  if (!options_.start && feasible_search().outcome == FeasibleSearch::Outcome::found) {
    return std::make_shared<Start>(Start{Start::Kind::given, feasible_search().state});
  }
  const bool is_feasible =
      wanted.kind != Start::Kind::random &&
      whole.feasible(wanted.kind == Start::Kind::zeros ? State(whole.variable_count())
                                                       : wanted.state);
  if (is_feasible || is_control || prover().recovers(chain.kind))
    return std::make_shared<Start>(wanted);
  if (!options_.start)
    throw Refusal("it needs a feasible start, and none was found; give one with --start FILE");
  throw Refusal(
      "this --start {} infeasible, and the chain might never leave such states; "
      "give a feasible one, or leave --start out",
      wanted.kind == Start::Kind::random ? "may be" : "is");
}

bool Planner::needs_pilot() const {
  return !options_.max_rounds ||
         parse_sampler(options_.protocol).info->kind == SamplerKind::automatic;
}

SamplingPlan Planner::self_stopping_plan(std::shared_ptr<const Protocol> protocol,
                                         std::string reason, std::optional<PilotResult> pilot,
                                         Method method) {
  const std::uint64_t rounds = pilot ? placement()->network_rounds(pilot->rounds) : 0;
  if (pilot && !pilot->finished) {
    throw Refusal("a pilot run had not finished after {}", counted(rounds, "round"));
  }
  const std::string name = protocol->name();
  method.placement = placement();
  method.protocol = placement()->on_network(std::move(protocol));
  method.problem = {.graph = &instance_.graph};
  // The time to finish has a geometric tail, so a real run all but never meets this limit.
  method.max_rounds = options_.max_rounds.value_or(round_limit(64 * rounds));
  return {.instance = &instance_,
          .protocol = name,
          .guarantee = {Guarantee::Kind::exact, 0, std::move(reason)},
          .expected_rounds = rounds,
          .method = std::make_shared<Method>(std::move(method))};
}

SamplingPlan Planner::plan_cftp(Patience patience) {
  const auto territories =
      std::make_shared<std::vector<Territory>>(territories_of(model().graph()));
  std::optional<PilotResult> pilot;
  if (needs_pilot()) {
    if (!cftp_pilots_.contains(patience)) {
      cftp_pilots_[patience] = pilot_cftp(model(), *territories, patience, monitor_);
    }
    pilot = cftp_pilots_[patience];
  }
  return self_stopping_plan(cftp_protocol(placement()->model()),
                            "coupling from the past: every start leads to this sample", pilot,
                            {.territories = territories});
}

SamplingPlan Planner::plan_partial_rejection(Patience patience) {
  if (!is_hardcore(instance_.model)) throw Refusal("it takes only hardcore models and matchings");
  auto protocol = partial_rejection_protocol(placement()->model());
  std::optional<PilotResult> pilot;
  if (needs_pilot()) pilot = pilot_protocol(*protocol, model().graph(), patience, monitor_);
  return self_stopping_plan(std::move(protocol), "partial rejection sampling", pilot);
}

SamplingPlan Planner::plan_jvv(std::optional<std::uint32_t> radius) {
  const JvvTuning tuning = tune_jvv(model(), radius, monitor_);
  auto protocol = jvv_protocol(placement()->model(), tuning);
  std::optional<PilotResult> pilot;
  if (needs_pilot()) pilot = pilot_protocol(*protocol, model().graph(), Patience::brief, monitor_);
  return self_stopping_plan(
      std::move(protocol),
      fmt::format(
          "local rejection at radius {}, scale {:.6g}; an attempt succeeds with probability {:.6g}",
          tuning.radius, tuning.scale, tuning.success_probability),
      pilot);
}

SamplingPlan Planner::plan_exact() {
  if (!elimination_) elimination_.emplace(instance_.model, monitor_);
  const std::string obstacle = elimination_->obstacle(Goal::samples, options_.elimination);
  if (!obstacle.empty()) throw Refusal("{}", obstacle);
  return {.instance = &instance_,
          .protocol = "exact",
          .guarantee = {Guarantee::Kind::exact, 0,
                        fmt::format("variable elimination of width {}, which is not distributed",
                                    elimination_->cost(Goal::samples)->width)},
          .distributed = false};
}

void Planner::eliminate(SamplingPlan& plan) {
  plan.method = std::make_shared<Method>(
      Method{.exact = elimination_->sampler(options_.elimination, monitor_)});
}

SamplingPlan Planner::plan_user_sampler() {
  if (is_unsatisfiable()) throw no_feasible_state();
  const bool has_bound = !prover().proofs(ChainKind::chromatic, 1, options_.epsilon).bounds.empty();
  Method method{.placement = placement(),
                .protocol = placement()->on_network(options_.user_protocol),
                .problem = options_.user_problem,
                .max_rounds = options_.max_rounds.value_or(
                    round_limit(16 * std::uint64_t{options_.iterations.value_or(0)})),
                .shares = deal_shares(placement()->model(), choose_start({}, has_bound)),
                .user_code = options_.user_code,
                .audit = options_.audit};
  method.problem.graph = &instance_.graph;
  method.problem.iterations = options_.iterations;
  method.problem.shares = method.shares.get();
  return {.instance = &instance_,
          .protocol = options_.user_protocol->name(),
          .iterations = options_.iterations,
          .guarantee = {.reason = "nothing is proved of a sampler of your own"},
          .epsilon = options_.epsilon,
          .method = std::make_shared<Method>(std::move(method))};
}

}  // namespace locus
