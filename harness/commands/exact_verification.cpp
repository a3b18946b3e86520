#include "locus/harness/commands/exact_verification.hpp"

#include <cmath>

#include "locus/harness/checking/explore/explore.hpp"
#include "locus/harness/commands/readers/sampling_reader.hpp"
#include "locus/harness/inference/sampling/method.hpp"
#include "locus/harness/inference/sampling/sampler.hpp"
#include "locus/harness/options/catalogue.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/exact/enumeration.hpp"
#include "locus/protocols/classic/catalog.hpp"

namespace locus {
namespace {

struct ExactRequest {
  Instance instance;
  SamplingOptions sampling;
  double tolerance = 0;
  /// Without its task.
  exploring::Request search;
};

/// A first value that is none of the vertex's own tells Python to toss for it.
class TossedStarts final : public Shares {
 public:
  explicit TossedStarts(const Shares& shares) : shares_(shares) {}

  Share of(const RunSetup& run, Vertex vertex) const override {
    Share share = shares_.of(run, vertex);
    share.start = share.values();
    return share;
  }

 private:
  const Shares& shares_;
};

exploring::Findings follow_coins(const ExactRequest& request, Monitor& monitor) {
  const SamplingPlan plan = plan_sampling(request.instance, request.sampling, monitor);
  const Method& method = *plan.method;
  const TossedStarts tossed(*method.shares);
  exploring::Request search = request.search;
  Scenario& scenario = search.scenario;
  // Relays change no output, so the variables' own graph will do.
  scenario.graph = {method.placement, &method.placement->model()->graph()};
  scenario.task = {.protocol = request.sampling.user_protocol,
                   .code = request.sampling.user_code,
                   .network = {.graph = scenario.graph},
                   .problem = method.problem};
  Problem& problem = scenario.task.problem;
  problem.graph = scenario.graph.get();
  if (method.is_relayed()) problem.roots = choose_roots(*scenario.graph, 0);
  if (method.has_random_start) problem.shares = &tossed;
  search.scenario_on = [&](std::size_t /*place*/) { return scenario; };
  search.max_depth =
      std::min<std::uint64_t>(1000 + 16 * std::uint64_t{plan.iterations.value_or(0)}, no_limit - 1);
  return explore(search, monitor);
}

void verify_exactly(const ExactRequest& request, Report& report, Monitor& monitor) {
  const Enumeration exact = enumerate(request.instance.model, {}, monitor);
  const exploring::Findings findings = follow_coins(request, monitor);
  report.set_text("protocol", request.sampling.user_protocol->name());
  report.line("protocol", request.sampling.user_protocol->name());
  report.set_count("seed", request.search.scenario.execution.seed);
  if (findings.suspect) {
    report.set_text("verdict", "fail");
    return report.fail(ExitStatus::check_failed, findings.suspect->reason);
  }
  if (!findings.chances) {
    report.set_text("verdict", "inconclusive");
    return report.fail(
        ExitStatus::cannot_be_met,
        findings.cutoff == exploring::Cutoff::depth
            ? "some runs go on for ever through new states, so not all can be followed"
            : fmt::format("{} ran out after {}",
                          findings.cutoff == exploring::Cutoff::memory ? "--memory" : "--budget",
                          counted(findings.states, "state")));
  }
  std::vector<double> found(exact.size());
  double infeasible = findings.chances->endless;
  for (const auto& [outputs, probability] : findings.chances->outputs) {
    std::vector<Value> state(outputs.size());
    std::ranges::transform(outputs, state.begin(), as_value);
    const std::optional<std::size_t> place = exact.find(state);
    (place ? found[*place] : infeasible) += probability;
  }
  double distance = infeasible / 2;
  for (std::size_t i = 0; i < found.size(); ++i)
    distance += std::abs(found[i] - exact.probabilities[i]) / 2;
  // A right chain may keep a trace of an infeasible start. More would show among samples too.
  const bool is_feasible = infeasible <= request.tolerance / 100;
  const bool passes = distance <= request.tolerance && is_feasible;
  report.set_count("states", exact.size());
  report.set_number("exact_tv", distance);
  report.set_number("infeasible_probability", infeasible);
  report.set_number("tolerance", request.tolerance);
  report.set_texts("fixed", findings.traits.read_ids ? std::vector<std::string>{"ids"}
                                                     : std::vector<std::string>());
  report.set_text("verdict", passes ? "pass" : "fail");
  report.line("test",
              "every fall of the coins, against all " + counted(exact.size(), "exact state"));
  report.line("distance", fmt::format("total variation {:.6g}, exactly{}", distance,
                                      findings.traits.read_ids ? ", with these identifiers" : ""));
  if (infeasible > 0) report.line("infeasible", fmt::format("with probability {:.6g}", infeasible));
  report.line("verdict", passes ? "pass" : "fail");
  if (passes) return;
  if (distance <= request.tolerance) {
    return report.fail(
        ExitStatus::check_failed,
        fmt::format("verify failed: with probability {:.6g} the run ends in no feasible state",
                    infeasible));
  }
  report.fail(ExitStatus::check_failed,
              fmt::format("verify failed: the total variation is {:.6g}, above --tolerance {}",
                          distance, request.tolerance));
}

}  // namespace

Job prepare_exact_verification(Settings& settings, Instance instance, Monitor& monitor) {
  const auto request = std::make_shared<ExactRequest>(std::move(instance));
  request->tolerance = settings.fraction("tolerance").value_or(0.05);
  request->sampling = read_sampling_options(settings, request->instance, monitor);
  if (request->sampling.user_protocol->style() != Style::rounds)
    settings.fail("each-coin", "has exact probabilities only in the round style");
  std::vector<std::string> idle =
      options_with(settings, Trait::needs_network | Trait::prefers_network);
  idle.insert(idle.end(), {"samples", "test", "curve", "out", "coins", "audit", "max-rounds",
                           "workers", "engine", "metrics", "trace", "report"});
  for (const std::string& name : idle) {
    if (settings.has(name))
      settings.fail_without_effect(name, "with --each-coin, which draws no samples");
  }
  if (has_tables_with(settings, Trait::needs_network | Trait::prefers_network))
    settings.fail("each-coin", "takes no faults");
  exploring::Request& search = request->search;
  search.scenario.execution =
      read_sampling_execution(settings, request->instance, request->sampling);
  search.rules = {.is_hosted = true, .is_users = true, .each_coin = true, .safety_only = true};
  search.memory = settings.size("memory").value_or(exploring::default_memory);
  search.budget = settings.duration("budget").value_or(exploring::default_budget);
  return
      [request](Report& report, Monitor& progress) { verify_exactly(*request, report, progress); };
}

}  // namespace locus
