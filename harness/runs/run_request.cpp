#include "locus/harness/runs/run_request.hpp"

#include <algorithm>
#include <cmath>

#include "locus/harness/output/rows.hpp"
#include "locus/harness/runs/audit.hpp"
#include "locus/harness/runs/measure_log.hpp"
#include "locus/harness/runs/run_rules.hpp"
#include "locus/harness/runs/runner.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

/// The first complaint of any run, and how many runs drew one.
struct Complaints {
  std::string first;
  std::uint32_t count = 0;
};

/// The greatest distance from a root.
double depth_of(const Problem& problem) {
  std::vector<bool> reached = problem.roots;
  std::vector<std::pair<Vertex, Vertex>> queue;
  for (Vertex v = 0; v < reached.size(); ++v) {
    if (reached[v]) queue.emplace_back(v, 0);
  }
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const auto [v, distance] = queue[next];
    for (const Vertex u : problem.graph->neighbours(v)) {
      if (!reached[u]) queue.emplace_back(u, distance + 1);
      reached[u] = true;
    }
  }
  return queue.empty() ? 0 : queue.back().second;
}

Auditee auditee_of(const RunRequest& request) {
  return {*request.task.code, request.task.problem, request.execution, *request.graph,
          std::bind_front(&Graph::name, request.graph)};
}

void report_check(Report& report, const RunRequest& request, const Complaints& complaints) {
  const Task& task = request.task;
  if (!task.duties().check && !task.duties().invariant) {
    report.line("check",
                task.checker ? "none; the checker only measures" : "none; --check names a checker");
    return;
  }
  report.set_text("checker", task.checker_name);
  report.set_flag("valid", complaints.count == 0);
  report.set_count("invalid_runs", complaints.count);
  std::string verdict = complaints.count == 0 ? "valid" : "NOT valid";
  if (request.runs > 1) {
    verdict += fmt::format(" in {} of {}",
                           with_commas(complaints.count == 0 ? request.runs : complaints.count),
                           counted(request.runs, "run"));
  }
  report.line("check", fmt::format("{} ({})", verdict, task.checker_name));
  if (complaints.count > 0) report.fail(ExitStatus::check_failed, complaints.first);
}

/// Shows the outputs that broke an invariant, if that is how the run ended.
void report_violation(Report& report, const RunRequest& request, const RunResult& result) {
  if (result.status != RunStatus::violated) return;
  report.set_text("checker", request.task.checker_name);
  report.set_flag("valid", false);
  report.line("check", fmt::format("an invariant BROKE ({})", request.task.checker_name));
  RowOutput rows("", {.columns = request.graph->vertex_count(),
                      .column_name = std::bind_front(&Graph::name, request.graph)});
  rows.add(result.outputs);
  rows.finish(report);
}

}  // namespace

Engine RunRequest::engine() const {
  // A child answers a whole round several times faster than it answers its vertices one by one.
  // But a page should show the very run that its result is about.
  if (task.code && task.code->runs_in_child() && execution.observer == nullptr) {
    return execution.engine_for(runs, INFINITY);
  }
  // A round costs an actor a message on every arc, whether or not the protocol speaks.
  const double rounds = task.problem.iterations ? *task.problem.iterations
                                                : 16.0 + task.crossings * depth_of(task.problem);
  return execution.engine_for(
      runs, rounds * (static_cast<double>(graph->arc_count()) + graph->vertex_count()));
}

RunRequest read_run_request(Settings& settings, std::shared_ptr<const Graph> graph,
                            const Monitor& monitor) {
  RunRequest request{.task = read_task(settings, std::move(graph), monitor)};
  request.graph = request.task.network.graph;
  request.execution = read_run_rules(settings, request.task, monitor);
  request.series_path = settings.text("series").value_or("");
  if (!request.series_path.empty() && extension_of(request.series_path) != ".csv") {
    settings.fail("series", "the file's name must end in .csv");
  }
  request.checking =
      read_checking(settings, request.task, request.execution,
                    !request.series_path.empty() || request.execution.observer != nullptr);
  request.runs = settings.count("samples", 1, no_limit - 1).value_or(1);
  request.out_path = settings.text("out").value_or("");
  request.audit = settings.flag("audit");
  if (request.audit && !request.task.code) settings.decline("audit", "on a built-in");
  return request;
}

void execute(const RunRequest& request, Report& report, Monitor& monitor) {
  const Task& task = request.task;
  const Graph& graph = *request.graph;
  RowOutput rows(request.out_path, {.rows = request.runs,
                                    .columns = graph.vertex_count(),
                                    .column_name = [&](Vertex v) { return graph.name(v); },
                                    .wide = true});
  Runner runner(request.execution, request.engine(), graph);
  report.set_text("protocol", task.protocol->name());
  report.line("protocol", task.protocol->name());
  report.set_null("valid");
  if (task.code && request.runs > 1) {
    reject_leaks_between_runs(auditee_of(request), monitor);
  }

  Complaints complaints;
  const bool in_rounds = task.protocol->style() == Style::rounds;
  MeasureLog measures(request.series_path, in_rounds);
  runner.check_with(request.checking, [&](std::uint32_t run, RunResult& result) {
    const std::string which = request.runs > 1 ? fmt::format(" in run {}", run) : "";
    if (RunObserver* observer = request.execution.observer)
      observer->show_series(result.series, in_rounds);
    measures.add(run, std::move(result.series));
    if (result.status == RunStatus::violated)
      result.error += which.empty() ? "" : " (" + which.substr(1) + ')';
    if (!result.complaint || complaints.count++ > 0) return;
    complaints.first = fmt::format("the check failed{}: {}", which, *result.complaint);
  });
  const auto consume = [&](std::uint32_t /*run*/, const std::vector<Output>& outputs) {
    rows.add(outputs);
  };
  const bool complete = runner.run(*task.protocol, task.problem, 0, request.runs, consume, monitor);
  runner.finish(report);
  measures.finish(report);
  if (!complete) return report_violation(report, request, *runner.failure());
  report_check(report, request, complaints);
  if (request.audit) report_audit(report, auditee_of(request), monitor);
  rows.finish(report);
}

}  // namespace locus
