#include "locus/harness/runs/scenario.hpp"

#include <algorithm>
#include <cmath>

#include "locus/actors/network/network.hpp"
#include "locus/harness/hosting/child_run.hpp"
#include "locus/harness/inputs/problem.hpp"
#include "locus/harness/output/rows.hpp"
#include "locus/harness/runs/aimed_faults.hpp"
#include "locus/harness/runs/audit.hpp"
#include "locus/harness/runs/measure_log.hpp"
#include "locus/harness/runs/operations_report.hpp"
#include "locus/harness/runs/reliance.hpp"
#include "locus/harness/runs/runner.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/graph/numberings.hpp"
#include "locus/models/graph/properties.hpp"

namespace locus {
namespace {

/// The first complaint of any run, and how many runs drew one.
struct Complaints {
  std::string first;
  std::uint32_t count = 0;
  bool has_tried_conditions = false;
  bool has_responses = false;
};

/// The greatest distance from a root.
double depth_of(const Problem& problem) {
  std::vector<Vertex> order;
  for (Vertex v = 0; v < problem.roots.size(); ++v) {
    if (problem.roots[v]) order.push_back(v);
  }
  std::vector<std::uint32_t> distance(problem.roots.size(), unreached);
  walk_outwards(*problem.graph, order, distance);
  return order.empty() ? 0 : distance[order.back()];
}

Auditee auditee_of(const Scenario& scenario) {
  return {*scenario.task.code, scenario.task.problem, scenario.execution, *scenario.graph,
          std::bind_front(&Graph::name, scenario.graph)};
}

void report_check(Report& report, const Scenario& scenario, const Complaints& complaints) {
  const Task& task = scenario.task;
  const bool lacks_time = has_conditions(task.checker.get()) && !complaints.has_tried_conditions;
  if (lacks_time) {
    report.note(scenario.checking.within == never ? conditions_need_within
                                                  : "`eventually` was not judged: the run had no "
                                                    "stretch as long as --within without a fault");
  }
  const bool has_specification = operations_judge(task.checker.get()) != nullptr;
  if (has_specification && !complaints.has_responses && complaints.count == 0) {
    report.line("check", "none");
    return report_no_responses(report);
  }
  if (!judges(task.checker.get()) ||
      (lacks_time && !task.duties().check && !task.duties().invariant && !has_specification)) {
    report.line("check", lacks_time     ? "none"
                         : task.checker ? "none; the checker only measures"
                                        : "none; --check names a checker");
    return;
  }
  report.set_text("checker", task.checker_name);
  report.set_flag("valid", complaints.count == 0);
  report.set_count("invalid_runs", complaints.count);
  std::string verdict = complaints.count == 0 ? "valid" : "NOT valid";
  if (scenario.runs > 1) {
    verdict += fmt::format(" in {} of {}",
                           with_commas(complaints.count == 0 ? scenario.runs : complaints.count),
                           counted(scenario.runs, "run"));
  }
  report.line("check", fmt::format("{} ({})", verdict, task.checker_name));
  if (complaints.count > 0) report.fail(ExitStatus::check_failed, complaints.first);
}

/// Shows the outputs that broke an invariant, if that is how the run ended.
void report_violation(Report& report, const Scenario& scenario, const RunResult& result) {
  if (result.status != RunStatus::violated) return;
  report.set_text("checker", scenario.task.checker_name);
  report.set_flag("valid", false);
  report.line("check", fmt::format("{} ({})",
                                   result.overdue ? "a condition is OVERDUE" : "an invariant BROKE",
                                   scenario.task.checker_name));
  RowOutput rows({}, {.columns = scenario.graph->vertex_count(),
                      .column_name = std::bind_front(&Graph::name, scenario.graph)});
  rows.add(result.outputs);
  rows.finish(report);
}

}  // namespace

void Scenario::reseed(std::uint64_t seed) {
  execution.seed = seed;
  if (weights_follow_seed) task.problem.weights = random_weights(*graph, seed);
  if (ports_follow_seed)
    task.problem.number_ports(random_numbering(*graph, seed, *ports_follow_seed));
}

std::shared_ptr<const Protocol> Scenario::quiet_protocol() const {
  if (!task.code || !task.code->is_hosted()) return task.protocol;
  UserCode code = *task.code;
  code.quiet = true;
  return code.load_protocol();
}

Engine Scenario::engine() const {
  // A child answers a whole round several times faster than it answers its vertices one by one.
  // But a page should show the very run that its result is about.
  if (task.code && task.code->is_hosted() && execution.observer == nullptr) {
    return execution.engine_for(runs, INFINITY);
  }
  // A round costs an actor a message on every arc, whether or not the protocol speaks.
  const double rounds = task.problem.iterations ? *task.problem.iterations
                                                : 16.0 + task.crossings * depth_of(task.problem);
  return execution.engine_for(
      runs, rounds * (static_cast<double>(graph->arc_count()) + graph->vertex_count()));
}

std::uint32_t default_max_rounds(const Task& task, const Execution& execution) {
  // The built-ins are proved to halt, where the network hides its faults.
  const bool is_safe = !task.code && !why_unprotected(execution.network, task.graph()) &&
                       task.network.changes.empty();
  if (execution.limits.sets_end() || is_safe) return no_limit;
  // A wave may cross a long path a few times, and a fixed number of iterations is a promise to
  // halt.
  const std::uint64_t promised = task.code ? 0 : task.problem.iterations.value_or(0);
  const std::uint64_t enough =
      std::max({std::uint64_t{100'000}, std::uint64_t{4} * task.graph().vertex_count(), promised});
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(enough, no_limit - 1));
}

RunResult simulate(const Scenario& request, const Protocol& protocol, const Monitor& monitor,
                   TraceSink* trace, TurnLog* log) {
  NetworkOptions links = request.execution.network;
  if (links.link.delay == Duration::zero()) links.link.delay = default_virtual_delay;
  const Network network(*request.graph, links);
  RunOptions options = request.execution.options(Engine::simulated, 0, 1);
  options.network = &network;
  options.trace = trace;
  options.turn_log = log;
  options.checking = request.checking;
  QuietMonitor quiet(monitor);
  return run_near_code(protocol, request.task.problem, options, links, quiet);
}

void execute(const Scenario& scenario, Report& report, Monitor& monitor,
             std::vector<Output>* last_outputs) {
  if (!scenario.execution.wheres.empty())
    return execute(aim_faults(scenario, report, monitor), report, monitor, last_outputs);
  const Task& task = scenario.task;
  const Graph& graph = *scenario.graph;
  RowOutput rows(scenario.out, {.rows = scenario.runs,
                                .columns = graph.vertex_count(),
                                .column_name = [&](Vertex v) { return graph.name(v); },
                                .wide = true});
  Runner runner(scenario.execution, scenario.engine(), graph);
  report.set_text("protocol", task.protocol->name());
  report.line("protocol", task.protocol->name());
  if (const Medium medium = task.problem.medium; medium != Medium::links) {
    report.set_text("medium", name_of(medium));
    report.line("medium", name_of(medium));
  }
  report.set_null("valid");
  if (task.code && scenario.runs > 1) {
    reject_leaks_between_runs(auditee_of(scenario), monitor);
  }

  Complaints complaints;
  const bool in_rounds = task.protocol->style() == Style::rounds;
  MeasureLog measures(scenario.series_path, in_rounds);
  runner.check_with(scenario.checking, [&](std::uint32_t run, RunResult& result) {
    const std::string which = scenario.runs > 1 ? fmt::format(" in run {}", run) : "";
    if (RunObserver* observer = scenario.execution.observer)
      observer->show_series(result.series, in_rounds);
    if (last_outputs != nullptr) *last_outputs = result.outputs;
    measures.add(run, std::move(result.series));
    if (result.status == RunStatus::violated)
      result.error += which.empty() ? "" : " (" + which.substr(1) + ')';
    complaints.has_tried_conditions |= result.has_tried_conditions;
    complaints.has_responses |= !result.operations.latencies.empty();
    if (!result.complaint || complaints.count++ > 0) return;
    report_contradiction(report, result.contradiction, graph, in_rounds);
    complaints.first = fmt::format("the check failed{}: {}", which, *result.complaint);
  });
  const auto consume = [&](std::uint32_t /*run*/, const std::vector<Output>& outputs) {
    rows.add(outputs);
  };
  const bool complete =
      runner.run(*task.protocol, task.problem, 0, scenario.runs, consume, monitor);
  runner.finish(report);
  measures.finish(report);
  if (!complete) return report_violation(report, scenario, *runner.failure());
  report_check(report, scenario, complaints);
  if (scenario.audit) report_audit(report, auditee_of(scenario), monitor);
  if (scenario.audit && scenario.audits_reliance && report.status() == ExitStatus::done)
    report_reliance(report, auditee_of(scenario), scenario.checking, monitor);
  rows.finish(report);
}

}  // namespace locus
