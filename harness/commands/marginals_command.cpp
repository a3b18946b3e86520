#include <algorithm>

#include "locus/harness/commands/command.hpp"
#include "locus/harness/commands/readers/sampling_reader.hpp"
#include "locus/harness/commands/readers/worker_options.hpp"
#include "locus/harness/inference/analysis/marginals.hpp"
#include "locus/harness/inference/sampling/sampler.hpp"
#include "locus/harness/inputs/instance_settings.hpp"
#include "locus/harness/inputs/output_settings.hpp"
#include "locus/models/exact/pruned_marginals.hpp"
#include "locus/models/exact/uai_results.hpp"

namespace locus {
namespace {

constexpr std::uint32_t default_samples = 1000;

struct MarginalsRequest {
  Instance instance;
  OutputPath out;

  /// At most one of these is set, and with none the marginals are sampled.
  std::optional<Elimination> elimination;
  std::optional<PrunedMarginals> parts;
  std::optional<Enumeration> states;
  EliminationOptions limits;
  /// Why elimination will not do, if it was considered.
  std::string obstacle;

  SamplingOptions sampling;
  Execution execution;
  std::uint32_t samples = 0;
  double delta = 0;

  bool is_exact() const { return elimination || parts || states; }
};

struct Found {
  MarginalTable table;
  double log_z = log_zero;
};

Found compute(const MarginalsRequest& request, Report& report, Monitor& monitor) {
  Found found;
  std::string how = "enumeration";
  if (request.states) {
    found = {marginals_of(request.instance.model, *request.states), request.states->log_z};
  } else if (request.parts) {
    Marginals exact = request.parts->compute(monitor);
    found = {{std::move(exact.variables)}, exact.log_z};
    how = fmt::format("elimination (width {}, over each variable's ancestors)",
                      request.parts->width());
  } else {
    Marginals exact = request.elimination->marginals(request.limits, monitor);
    found = {{std::move(exact.variables)}, exact.log_z};
    how = fmt::format("elimination (width {})", request.elimination->cost(Goal::marginals)->width);
  }
  report.set_text("method", request.states ? "enumeration" : "elimination");
  report.set_text("guarantee/kind", "exact");
  report.set_number("guarantee/epsilon", 0);
  report.set_text("guarantee/reason", how);
  report.set_number("log_z", found.log_z);
  report.line("method", how + ", exact");
  report.line("ln Z", fmt::format("{:.12g}", found.log_z));
  return found;
}

/// Nothing if a run did not complete.
std::optional<Found> estimate(const MarginalsRequest& request, Report& report, Monitor& monitor) {
  report.set_text("method", "sampling");
  report.line("method",
              request.obstacle.empty() ? "sampling" : "sampling, since " + request.obstacle);
  MarginalEstimator estimator(request.instance.model);
  Sampler sampler(plan_sampling(request.instance, request.sampling, monitor), request.execution,
                  request.samples);
  const bool complete = sampler.draw(
      request.samples, [&](std::span<const Value> sample) { estimator.add(sample); }, monitor);
  sampler.finish(report, monitor);
  if (!complete) return std::nullopt;

  const Guarantee guarantee = sampler.guarantee();
  const bool proved = guarantee.kind != Guarantee::Kind::none;
  // However exact the samples, their frequencies are not.
  if (proved) report.set_text("guarantee/kind", name_of(Guarantee::Kind::bounded));
  report.set_number("guarantee/delta", request.delta);
  report.line("intervals",
              proved ? fmt::format("all hold at once with probability {:g}", 1 - request.delta)
                     : "of the sampler's own output only: its bias is unknown, and is not in them");
  return Found{estimator.estimate(request.delta, proved ? guarantee.epsilon : 0, monitor)};
}

void find_marginals(const MarginalsRequest& request, Report& report, Monitor& monitor) {
  std::optional<OutputFile> file = open_if_wanted(request.out);
  const std::optional<Found> found =
      request.is_exact() ? compute(request, report, monitor) : estimate(request, report, monitor);
  if (!found) return;
  report_marginals(report, request.instance, found->table);
  if (!file) {
    report.block("\n" + marginals_text(request.instance, found->table));
    return;
  }
  const std::string extension = extension_of(file->path());
  if (extension == ".pr") file->write(pr_text(found->log_z));
  if (extension == ".mar") file->write(mar_text(found->table.probabilities));
  if (extension == ".csv") file->write(marginals_csv(request.instance, found->table));
  file->commit();
  report.line("written", file->path());
}

void consider_exact(Settings& settings, MarginalsRequest& request, Monitor& monitor) {
  const Model& model = request.instance.model;
  request.limits = read_elimination_options(settings);
  request.limits.threads = read_threads(settings);
  request.obstacle =
      request.elimination.emplace(model, monitor).obstacle(Goal::marginals, request.limits);
  if (request.obstacle.empty()) return;
  request.elimination.reset();
  if (request.instance.parameters.family == Family::factor_graph) {
    request.parts = PrunedMarginals::plan(model, request.limits, monitor);
  }
  if (!request.parts) request.states = try_enumerate(model, brief_enumeration, monitor);
}

Job prepare_marginals(Settings& settings, Report& report, Monitor& monitor) {
  const auto request = std::make_shared<MarginalsRequest>();
  request->out = read_output(settings, "out");
  const std::string extension = extension_of(request->out.path);
  if (settings.has("out") && extension != ".mar" && extension != ".csv" && extension != ".pr") {
    settings.fail("out", "marginals writes a .MAR, .PR or .csv file");
  }
  request->instance = read_instance(settings, report, monitor);
  if (!settings.has("protocol") && !settings.has("iterations") && !settings.has("samples")) {
    consider_exact(settings, *request, monitor);
  }
  std::shared_ptr<Workers> workers;
  if (request->is_exact()) {
    for (const std::string& name : settings.unused()) {
      if (!settings.entries().at(name).why_unused.empty()) continue;
      settings.decline(name, "on exact marginals; --samples N asks for sampled ones");
    }
  } else {
    if (extension == ".pr") settings.fail("out", "sampled marginals give no Z; use locus count");
    request->samples = settings.count("samples", 1, no_limit).value_or(default_samples);
    request->delta = settings.fraction("delta").value_or(0.05);
    request->sampling = read_sampling_options(settings, request->instance, monitor);
    request->execution = read_sampling_execution(settings, request->instance, request->sampling);
    workers = read_briefed_workers(settings);
    request->execution.executor = workers;
  }
  return with_work_report(workers, [request](Report& result, Monitor& progress) {
    find_marginals(*request, result, progress);
  });
}

}  // namespace

Command marginals_command() {
  return {.name = "marginals",
          .summary = "each variable's distribution, exact or with intervals",
          .options = {"Graph", "Model", "Protocol", "Problem", "Sampling", "delta", "Limits",
                      "Execution", "Workers", "Network", "Recording", "out"},
          .prepare = within_budget<prepare_marginals>,
          .notes = model_help()};
}

}  // namespace locus
