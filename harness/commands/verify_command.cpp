#include <nlohmann/json.hpp>

#include "locus/harness/commands/command.hpp"
#include "locus/harness/commands/exact_verification.hpp"
#include "locus/harness/commands/readers/sampling_reader.hpp"
#include "locus/harness/commands/readers/worker_options.hpp"
#include "locus/harness/inference/sampling/following_sampler.hpp"
#include "locus/harness/inference/verify/tree_judge.hpp"
#include "locus/harness/inference/verify/verification.hpp"
#include "locus/harness/inputs/instance_settings.hpp"
#include "locus/harness/inputs/output_settings.hpp"
#include "locus/harness/output/rows.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

struct VerifyRequest {
  /// After the changes, if there are any.
  Instance instance;
  std::shared_ptr<const ChangingModel> changing;
  SamplingOptions sampling;
  Execution execution;
  JudgeOptions judge;
  double tolerance = 0;
  std::optional<std::uint64_t> samples;
  bool curve = false;
  OutputPath out;
};

std::uint32_t sample_count(const VerifyRequest& request, const Judge& judge) {
  const auto samples = request.samples ? request.samples : judge.samples_needed(request.tolerance);
  if (!samples) {
    throw Refusal("--tolerance {} needs more than the limit of {} samples", request.tolerance,
                  with_commas(no_limit));
  }
  return static_cast<std::uint32_t>(*samples);
}

/// The summary has its chart, and no use for the rows themselves.
void finish_rows(RowOutput& rows, bool to_file, Report& report) {
  Report aside;
  rows.finish(to_file ? report : aside);
  for (const char* key : {"outputs", "names"}) {
    if (aside.json().contains(key)) report.json()[key] = aside.json()[key];
  }
}

void verify(const VerifyRequest& request, Report& report, Monitor& monitor) {
  const Instance& instance = request.instance;
  const auto judge = instance.is_spanning_tree() ? tree_judge(instance.graph, monitor)
                                                 : make_judge(instance, request.judge, monitor);
  const std::uint32_t samples = sample_count(request, *judge);
  RowOutput rows(request.out, {samples, instance.model.variable_count(),
                               [&](Variable v) { return instance.variable_name(v); }});
  FollowingSampler sampler(instance, request.changing.get(), request.sampling, request.execution,
                           samples, monitor);
  const SamplingPlan& plan = sampler.plan();
  if (request.curve && !plan.iterations) {
    throw InputError("--curve has no effect on {}, which has no number of iterations to vary",
                     printable(plan.protocol));
  }
  std::uint64_t judged = 0;
  const auto consume = [&](std::span<const Value> sample) {
    judge->add(sample);
    if (RunObserver* observer = request.execution.observer)
      observer->show_tally(*judge, ++judged, samples);
    rows.add(sample);
  };
  if (!sampler.draw(samples, consume, monitor)) {
    sampler.finish(report, monitor);
    const bool broke = report.status() == ExitStatus::check_failed;
    report.set_text("verdict", name_of(broke ? Verdict::fail : Verdict::inconclusive));
    return;
  }
  Verification verification = conclude(*judge, request.tolerance);
  if (request.curve) {
    verification.curve =
        measure_curve(plan, request.execution, *judge, verification.judgement, monitor);
  }
  sampler.finish(report, monitor);
  finish_rows(rows, !request.out.path.empty(), report);
  report_verification(report, verification);
}

Job prepare_verify(Settings& settings, Report& report, Monitor& monitor) {
  if (settings.flag("each-coin"))
    return prepare_exact_verification(settings, read_instance_to_sample(settings, report, monitor),
                                      monitor);
  const auto request = std::make_shared<VerifyRequest>();
  request->tolerance = settings.fraction("tolerance").value_or(0.05);
  request->samples = settings.count("samples", 1, no_limit);
  request->curve = settings.flag("curve");
  request->out = read_output(settings, "out");
  request->instance = read_instance_to_sample(settings, report, monitor);
  // A curve needs a chain, where `auto` might choose an exact sampler.
  if (request->curve && settings.text("protocol").value_or("auto") == "auto") {
    settings.set("protocol", "luby-glauber");
  }
  request->changing = read_sampling_with_changes(settings, request->instance, request->sampling,
                                                 request->execution, monitor);
  if (request->changing && request->curve) settings.fail("curve", "does not go with changes");

  JudgeOptions& judge = request->judge;
  if (const auto kind = settings.choice("test", {"joint", "marginal"})) {
    if (request->instance.is_spanning_tree() && static_cast<TestKind>(*kind) != TestKind::joint) {
      settings.fail("test", "spanning trees have only the joint test");
    }
    judge.kind = static_cast<TestKind>(*kind);
  }
  judge.coarsest_tolerance = std::max(judge.coarsest_tolerance, request->tolerance);
  judge.affordable_samples = std::max(judge.affordable_samples, request->samples.value_or(0));
  if (judge.kind != TestKind::joint) judge.elimination = read_elimination_options(settings);
  judge.elimination.threads = request->execution.threads;
  const auto workers = read_briefed_workers(settings);
  request->execution.executor = workers;
  return with_work_report(workers, [request](Report& result, Monitor& progress) {
    verify(*request, result, progress);
  });
}

}  // namespace

Command verify_command() {
  return {.name = "verify",
          .summary = "draw samples and judge them against the exact distribution",
          .options = {"Graph", "Model", "Protocol", "Problem", "audit", "Sampling", "Verifying",
                      "each-coin", "Limits", "Execution", "Workers", "Network", "changes", "churn",
                      "mobility", "until", "Recording", "out", "report"},
          .prepare = within_budget<prepare_verify>,
          .notes = model_help() + "\n" + sampler_help(),
          .has_page = true};
}

}  // namespace locus
