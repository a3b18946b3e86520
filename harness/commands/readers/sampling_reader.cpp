#include "locus/harness/commands/readers/sampling_reader.hpp"

#include <chrono>
#include <memory>

#include "locus/harness/commands/readers/task_reader.hpp"
#include "locus/harness/inference/sampling/method.hpp"
#include "locus/harness/inference/sampling/sampling_clock.hpp"
#include "locus/harness/inference/sampling/start_file.hpp"
#include "locus/harness/inputs/change_settings.hpp"
#include "locus/harness/inputs/instance_settings.hpp"
#include "locus/harness/inputs/problem.hpp"
#include "locus/harness/options/catalogue.hpp"
#include "locus/harness/output/terminal.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/graph/spanning_trees.hpp"

namespace locus {
namespace {

void read_start(Settings& settings, const Instance& instance, SamplingOptions& options) {
  options.start = settings.read("start", [&](const std::string& text) -> Start {
    const std::string word = lower_case(trim(text));
    if (word == "random") return {};
    if (word == "zeros") return {.kind = Start::Kind::zeros};
    return {Start::Kind::given, read_start_file(text, settings.environment.input, instance)};
  });
}

void read_max_rounds(Settings& settings, SamplingOptions& options) {
  options.max_rounds = settings.count("max-rounds", 0, max_iterations);
}

/// The first option that was given and that only a run on a network can honour.
std::optional<std::string> network_option_in(Settings& settings) {
  constexpr Trait traits = Trait::needs_network | Trait::prefers_network;
  for (const std::string& name : options_with(settings, traits)) {
    // Changes come after the sample.
    if (name != "changes" && name != "churn" && name != "mobility") return name;
  }
  if (has_tables_with(settings, asks_for_changes(settings) ? Trait::needs_network : traits) ||
      !settings.tables("fault").empty()) {
    return "scenario";
  }
  if (lower_case(settings.text("engine").value_or("lockstep")) != "lockstep") return "engine";
  return std::nullopt;
}

void read_for_built_in(Settings& settings, const Instance& instance, SamplingOptions& options) {
  SamplerChoice choice = settings.read("protocol", parse_sampler).value_or(parse_sampler("auto"));
  if (choice.is_auto() && instance.is_spanning_tree()) choice.sampler = auto_stages().trees;
  const bool is_distributed = choice.is_auto() || choice.sampler->facts().is_distributed;
  const bool is_open = choice.is_auto() && !settings.has("iterations");
  const bool may_be_chain = choice.is_auto() || choice.is_chain();
  for (const char* name : {"timeout", "ids", "root", "inputs", "weight", "param", "audit"})
    settings.decline(name, "on a built-in sampler");
  if (may_be_chain) {
    options.epsilon = settings.fraction("epsilon").value_or(options.epsilon);
    options.iterations = settings.count("iterations", 0, max_iterations);
    read_start(settings, instance, options);
  } else {
    for (const char* name : {"epsilon", "iterations", "start"}) {
      settings.decline(name, fmt::format("on {}, which is exact", choice.sampler->name()));
    }
  }
  if (is_open || (!may_be_chain && is_distributed)) {
    read_max_rounds(settings, options);
  } else {
    settings.decline("max-rounds", "on a sampler whose rounds are fixed beforehand");
  }

  const std::optional<std::string> network_option = network_option_in(settings);
  if (!is_distributed && network_option) {
    settings.fail_without_effect(
        *network_option, fmt::format("on {}, which is not distributed", choice.sampler->name()));
  }
  options.prefers_distributed = network_option.has_value();
  if ((!is_distributed && !may_be_chain) || is_open) {
    options.elimination = read_elimination_options(settings);
    options.elimination.threads = read_threads(settings);
  }
}

}  // namespace

SamplingOptions read_sampling_options(Settings& settings, const Instance& instance,
                                      const Monitor& monitor) {
  if (instance.is_spanning_tree()) require_spanning_tree(instance.graph);
  SamplingOptions options;
  options.protocol = settings.text("protocol").value_or(options.protocol);
  if (!names_code(options.protocol)) {
    refuse_falls(settings);
    read_for_built_in(settings, instance, options);
    return options;
  }
  if (instance.is_spanning_tree()) {
    settings.fail("protocol", "spanning-tree has no local factors to give a sampler of your own");
  }
  settings.decline("epsilon", "on a sampler of your own, for which nothing is proved");
  for (const char* name : {"ports", "ports-of"}) {
    if (settings.has(name))
      settings.fail(name, "a sampler's ports are those of its model's factors");
  }
  options.user_problem = read_problem(settings, instance.graph);
  for (const char* name : {"root", "inputs", "weight", "vertex-bound", "degree-bound"}) {
    if (settings.has(name) && Placement(instance).is_relayed()) {
      settings.decline(name, "on this model, whose variables have another graph than the network");
    }
  }
  options.iterations = options.user_problem.iterations;
  read_start(settings, instance, options);
  read_max_rounds(settings, options);
  options.audit = settings.flag("audit");
  options.user_code = read_user_code(settings, options.protocol, monitor);
  options.user_code->falls = read_falls(settings, *options.user_code, instance.graph);
  options.user_protocol = options.user_code->load_protocol();
  return options;
}

Job prepare_within_budget(Job (*prepare)(Settings&, Report&, Monitor&), Settings& settings,
                          Report& report, Monitor& monitor) {
  std::optional<double> seconds;
  if (const auto budget = settings.duration("budget"))
    seconds = std::chrono::duration<double>(*budget).count();
  SamplingClock::Warner warn = log_line;
  if (settings.environment.in_bulk) warn = [](std::string_view) {};
  const auto clock = std::make_shared<SamplingClock>(monitor, seconds, warn);
  Job job;
  clock->run([&] { job = prepare(settings, report, *clock); });
  return [clock, job](Report& result, Monitor& /*monitor*/) {
    clock->run([&] { job(result, *clock); });
  };
}

Execution read_sampling_execution(Settings& settings, const Instance& instance,
                                  const SamplingOptions& options) {
  Style style = Style::rounds;
  if (options.user_protocol) {
    style = options.user_protocol->style();
  } else if (const SamplerHandle sampler = parse_sampler(options.protocol).sampler) {
    style = sampler->facts().style;
  }
  return read_execution(settings, instance.graph, style);
}

std::shared_ptr<const ChangingModel> read_sampling_with_changes(Settings& settings,
                                                                Instance& instance,
                                                                SamplingOptions& options,
                                                                Execution& execution,
                                                                Monitor& monitor) {
  if (!asks_for_changes(settings)) {
    options = read_sampling_options(settings, instance, monitor);
    execution = read_sampling_execution(settings, instance, options);
    return nullptr;
  }
  if (const auto option = network_option_in(settings)) {
    throw InputError(
        "{} does not go with changes: a sample is repaired on lockstep, without faults",
        *option == "scenario" ? "a scenario's network" : settings.label(*option));
  }
  for (const char* name : {"pin", "evidence", "workers", "start"}) {
    if (settings.has(name)) settings.fail(name, "does not go with changes");
  }
  if (instance.parameters.family == Family::factor_graph) {
    settings.fail("model", "a file has no factor for a new edge; changes need a named model");
  }
  if (names_code(settings.text("protocol").value_or("auto"))) {
    settings.fail("protocol", "only a built-in sampler's samples can follow changes");
  }
  auto model = std::make_shared<const ChangingModel>(
      read_changes(settings, std::make_shared<const Graph>(instance.graph), Style::rounds),
      *settings.read("model", parse_named_model), settings.environment.input, monitor);
  instance = model->last;
  options = read_sampling_options(settings, model->first, monitor);
  execution = read_execution(settings, {instance.graph, Style::rounds}, {}, Engine::lockstep);
  if (const SamplerHandle sampler = parse_sampler(options.protocol).sampler;
      sampler && sampler->facts().style != Style::rounds) {
    settings.fail("protocol", "has no rounds, and changes come by round");
  }
  return model;
}

}  // namespace locus
