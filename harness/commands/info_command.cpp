#include "locus/harness/commands/command.hpp"
#include "locus/harness/inference/analysis/graph_facts.hpp"
#include "locus/harness/inference/sampling/survey.hpp"
#include "locus/harness/inputs/instance_settings.hpp"
#include "locus/models/graph/generators.hpp"

namespace locus {
namespace {

Job prepare_model_info(Settings& settings, Report& loaded, Monitor& loading) {
  const auto instance = std::make_shared<const Instance>(read_instance(settings, loaded, loading));
  SamplingOptions options{.elimination = read_elimination_options(settings)};
  options.epsilon = settings.fraction("epsilon").value_or(options.epsilon);
  return [instance, options](Report& report, Monitor& monitor) {
    report_graph_facts(report, instance->graph, monitor);
    report_samplers(report, *instance, options, monitor);
  };
}

Job prepare_info(Settings& settings, Report& loaded, Monitor& loading) {
  if (settings.has("model")) return prepare_model_info(settings, loaded, loading);
  for (const char* name : {"evidence", "pin", "epsilon", "memory", "budget"}) {
    settings.decline(name, "without --model");
  }
  return [graph = read_graph(settings, loaded, loading)](Report& report, Monitor& monitor) {
    report_graph_facts(report, graph, monitor);
  };
}

}  // namespace

Command info_command() {
  return {.name = "info",
          .summary = "describe a graph, and which guarantees hold for a model on it",
          .options = {"Graph", "Model", "epsilon", "Limits"},
          .prepare = prepare_info,
          .notes = generator_help() + "\n" + model_help()};
}

}  // namespace locus
