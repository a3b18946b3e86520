#include "locus/harness/commands/command.hpp"
#include "locus/harness/commands/readers/sampling_reader.hpp"
#include "locus/harness/commands/readers/worker_options.hpp"
#include "locus/harness/inference/sampling/following_sampler.hpp"
#include "locus/harness/inputs/instance_settings.hpp"
#include "locus/harness/inputs/output_settings.hpp"
#include "locus/harness/output/rows.hpp"

namespace locus {
namespace {

struct SampleRequest {
  /// After the changes, if there are any.
  Instance instance;
  std::shared_ptr<const ChangingModel> changing;
  SamplingOptions sampling;
  Execution execution;
  std::uint32_t samples = 1;
  OutputPath out;
};

void sample(const SampleRequest& request, Report& report, Monitor& monitor) {
  const Instance& instance = request.instance;
  RowOutput rows(request.out, {request.samples, instance.model.variable_count(),
                               [&](Variable v) { return instance.variable_name(v); }});
  FollowingSampler sampler(instance, request.changing.get(), request.sampling, request.execution,
                           request.samples, monitor);
  const bool complete = sampler.draw(
      request.samples, [&](std::span<const Value> state) { rows.add(state); }, monitor);
  sampler.finish(report, monitor);
  if (complete) rows.finish(report);
}

Job prepare_sample(Settings& settings, Report& report, Monitor& monitor) {
  const auto request = std::make_shared<SampleRequest>();
  request->samples = settings.count("samples", 1, no_limit).value_or(1);
  request->out = read_output(settings, "out");
  request->instance = read_instance_to_sample(settings, report, monitor);
  request->changing = read_sampling_with_changes(settings, request->instance, request->sampling,
                                                 request->execution, monitor);
  const auto workers = read_briefed_workers(settings);
  request->execution.executor = workers;
  return with_work_report(workers, [request](Report& result, Monitor& progress) {
    sample(*request, result, progress);
  });
}

}  // namespace

Command sample_command() {
  return {
      .name = "sample",
      .summary = "draw samples from a model's Gibbs distribution",
      .options = {"Graph", "Model", "Protocol", "Problem", "audit", "Sampling", "Limits",
                  "Execution", "Workers", "Network", "changes", "churn", "mobility", "until", "out",
                  "report", "Recording"},
      .prepare = within_budget<prepare_sample>,
      .notes =
          model_help() + "\n" + sampler_help() +
          "\nExamples:\n"
          "  locus sample --graph torus:8x8 --model coloring:q=12 --delay 5ms --loss 10%\n"
          "  locus sample --graph grid:30x30 --model independent-set --samples 10 --out sets.csv",
      .has_page = true};
}

}  // namespace locus
