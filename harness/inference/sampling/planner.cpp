#include "locus/harness/inference/sampling/planner.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "locus/protocols/samplers/core/shares.hpp"
#include "locus/protocols/samplers/core/termination.hpp"

namespace locus {
namespace {

/// A proved bound of so few rounds is taken without asking whether a pilot would be quicker.
constexpr std::uint64_t modest_rounds = 4096;
/// Rounds times variables: a few seconds.
constexpr std::uint64_t most_relayed_steps = 20'000'000;
constexpr double brief_elimination_seconds = 1;

}  // namespace

const std::shared_ptr<const Placement>& Planner::placement() {
  if (!placement_) placement_ = std::make_shared<Placement>(instance());
  return placement_;
}

PilotResult Planner::pilot(const Protocol& protocol, Patience patience) {
  const Graph& graph = local_model()->graph();
  const bool is_brief = patience == Patience::brief;
  const std::uint64_t each = 1 + std::uint64_t{graph.arc_count()} + graph.vertex_count();
  const auto limit = static_cast<std::uint32_t>(std::min<std::uint64_t>(
      is_brief ? 1U << 12U : 1U << 18U, (is_brief ? 5'000'000 : 500'000'000) / each));
  RunOptions options{.seed = pilot_seed(), .max_rounds = limit};
  if (!is_brief) {
    // Each attempt's verdict crosses the graph twice. The vertices sleep meanwhile, so messages
    // bound the work.
    const std::uint64_t crossings = 3 + 2 * static_cast<std::uint64_t>(std::bit_width(limit));
    std::uint64_t height = 0;
    for (const RootedComponent& it : rooted_components(graph))
      height = std::max<std::uint64_t>(height, it.height);
    options.max_rounds = std::min<std::uint64_t>(limit + crossings * height, 1U << 30U);
    options.limits.max_messages = each * limit;
  }
  PilotResult result{.finished = true};
  std::uint64_t spent = 0;
  for (std::uint32_t trial = 0; trial < most_pilots && spent < 2'000'000; ++trial) {
    options.sample = trial;
    const RunResult run = run_protocol(protocol, {.graph = &graph}, options, monitor());
    if (run.status != RunStatus::complete) return {.rounds = limit};
    result.rounds = std::max<std::uint64_t>(result.rounds, run.cost.rounds);
    spent += each * run.cost.rounds;
  }
  return result;
}

const Planner::Attempt& Planner::attempt(const SamplerHandle& sampler, Patience patience) {
  const std::pair key(sampler, patience);
  if (const auto known = attempts_.find(key); known != attempts_.end()) return known->second;
  SamplerRequest request{.epsilon = options_.epsilon,
                         .iterations = options_.iterations,
                         .start = options_.start,
                         .limits = options_.elimination};
  if (patience == Patience::brief) {
    request.limits.seconds = std::min(request.limits.seconds, brief_elimination_seconds);
  }
  // Whoever names a sampler and a limit on its rounds needs no pilot.
  if (!options_.max_rounds || parse_sampler(options_.protocol).is_auto()) request.pilot = patience;
  try {
    PreparedSampler prepared = sampler->prepare(*this, request);
    return attempts_[key] = plan_for(instance(), sampler->name(), std::move(prepared),
                                     sampler->facts().is_distributed ? placement() : nullptr,
                                     options_.epsilon, options_.max_rounds);
  } catch (const Refusal& refusal) {
    return attempts_[key] = std::string(refusal.what());
  }
}

std::string Planner::consider(std::optional<SamplingPlan>& best, const SamplerHandle& sampler,
                              Patience patience) {
  const Attempt& outcome = attempt(sampler, patience);
  const auto* candidate = std::get_if<SamplingPlan>(&outcome);
  if (candidate == nullptr) return std::get<std::string>(outcome);
  if (!best || candidate->expected_rounds < best->expected_rounds) best = *candidate;
  return "";
}

SamplingPlan Planner::plan(const SamplerChoice& choice) {
  if (instance().is_spanning_tree()) {
    const SamplerHandle& only = auto_stages().trees;
    if (choice.is_auto()) return plan({only});
    if (choice.sampler != only) throw Refusal("it takes only products of local factors");
  }
  // A chain with a bound is spared the search: the bound proves that Z > 0.
  const bool may_have_bound = choice.is_auto() || choice.is_chain();
  if (may_have_bound ? model().is_plainly_unsatisfiable() : is_unsatisfiable()) {
    throw no_feasible_state();
  }
  if (choice.is_auto() && !options_.iterations) return plan_automatically();
  std::optional<SamplingPlan> only;
  const std::string obstacle =
      consider(only, choice.is_auto() ? auto_stages().chains.front() : choice.sampler);
  if (!only) throw Refusal("{}", obstacle);
  return *only;
}

bool Planner::has_wide_factors() const {
  double size = model().variable_count();
  double pairs = 0;
  for (Factor f = 0; f < model().factor_count(); ++f) {
    const auto arity = static_cast<double>(model().scope(f).size());
    size += arity;
    pairs += arity * (arity - 1) / 2;
  }
  return pairs > std::max(2e5, 32 * size);
}

std::optional<SamplingPlan> Planner::quickest_chain() {
  std::optional<SamplingPlan> best;
  for (const SamplerHandle& chain : auto_stages().chains) consider(best, chain);
  return best;
}

SamplingPlan Planner::plan_automatically() {
  const AutoStages& stages = auto_stages();
  std::optional<SamplingPlan> best;
  if (!options_.distributed_only && has_wide_factors()) {
    for (const SamplerHandle& sampler : stages.not_distributed) {
      if (consider(best, sampler).empty()) return *best;
    }
  }
  const std::string no_bound = consider(best, stages.chains.front());
  // A dependency graph that is too large leaves only what is not distributed.
  if (is_placed()) best = quickest_chain();
  if (best && best->expected_rounds <= modest_rounds) return *best;
  if (!best && is_unsatisfiable()) throw no_feasible_state();

  for (const SamplerHandle& sampler : stages.piloted) {
    const bool is_needless = best && options_.prefers_arrays && !sampler->facts().has_arrays;
    if (is_placed() && !is_needless) consider(best, sampler, Patience::brief);
  }
  if (!best) return plan_by_any_means(no_bound);

  // Such a sampler needs rounds in proportion to the diameter, and every vertex relays in each.
  const bool is_long_relay = !best->iterations && placement()->is_relayed() &&
                             best->expected_rounds * model().variable_count() > most_relayed_steps;
  if (is_long_relay && !options_.distributed_only && !options_.prefers_distributed) {
    for (const SamplerHandle& sampler : stages.not_distributed) {
      consider(best, sampler, Patience::brief);
    }
  }
  return *best;
}

SamplingPlan Planner::plan_by_any_means(const std::string& no_bound) {
  const AutoStages& stages = auto_stages();
  const auto is_meant = [&](const SamplerHandle& sampler) {
    return sampler->is_meant_for(instance());
  };
  std::optional<SamplingPlan> found;
  // Takes the first that will do, unless there is one already. Returns the obstacles.
  const auto try_stage = [&](const std::vector<SamplerHandle>& stage,
                             Patience patience = Patience::long_lasting) {
    std::string obstacles;
    for (const SamplerHandle& sampler : stage) {
      if (found || !is_meant(sampler)) continue;
      obstacles += options_.distributed_only && !sampler->facts().is_distributed
                       ? fmt::format("; {} is not distributed", sampler->name())
                       : fmt::format("; {} will not do: {}", sampler->name(),
                                     consider(found, sampler, patience));
    }
    return obstacles;
  };
  if (options_.prefers_distributed) try_stage(stages.patient);
  if (std::ranges::any_of(stages.shortcuts, is_meant))
    try_stage(stages.not_distributed, Patience::brief);
  std::string obstacles = try_stage(stages.shortcuts);
  if (found && found->method->is_easy) {
    const std::optional<SamplingPlan> shortcut = std::exchange(found, std::nullopt);
    try_stage(stages.patient);
    return found ? *found : *shortcut;
  }
  obstacles += try_stage(stages.not_distributed);
  obstacles += try_stage(stages.long_chains);
  const std::string too_slow = try_stage(stages.patient);
  if (found) return *found;
  throw Refusal("{}{}{}", no_bound, too_slow, obstacles);
}

SamplingPlan Planner::plan_user_sampler() {
  if (is_unsatisfiable()) throw no_feasible_state();
  const bool has_bound = !prover().dobrushin([](double alpha) { return 1 - alpha; }).bounds.empty();
  // Whether it recovers from an infeasible start is the user's to know.
  const auto start = choose_start(options_.start, has_bound, [] { return true; });
  Method method{.placement = placement(),
                .protocol = placement()->on_network(options_.user_protocol),
                .problem = options_.user_problem,
                .max_rounds = options_.max_rounds.value_or(
                    round_limit(16 * std::uint64_t{options_.iterations.value_or(0)})),
                .shares = deal_shares(placement()->model(), start),
                .has_random_start = start->kind == Start::Kind::random,
                .user_code = options_.user_code,
                .audit = options_.audit};
  method.problem.graph = &instance().graph;
  method.problem.iterations = options_.iterations;
  method.problem.shares = method.shares.get();
  return {.instance = &instance(),
          .protocol = options_.user_protocol->name(),
          .iterations = options_.iterations,
          .guarantee = {.reason = "nothing is proved of a sampler of your own"},
          .epsilon = options_.epsilon,
          .method = std::make_shared<Method>(std::move(method))};
}

}  // namespace locus
