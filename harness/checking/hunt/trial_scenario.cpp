#include "locus/harness/checking/hunt/trial_scenario.hpp"

#include <algorithm>

#include "locus/harness/inputs/fault_text.hpp"
#include "locus/harness/inputs/problem.hpp"

namespace locus {
namespace {

/// An option that shapes another means nothing without it, so the two are free only together.
bool is_set_for_some_links(const Settings& scenario, const LinkOption& option) {
  if (scenario.has(option.from_graph.name)) return true;
  return std::ranges::any_of(scenario.tables("link"), [&](const Settings& table) {
    return std::ranges::any_of(link_options(), [&](const LinkOption& other) {
      return table.has(other.name) && (other.name == option.name || other.shapes == option.name);
    });
  });
}

void write_link_options(Settings& scenario, const LinkProfile& before, const LinkProfile& link) {
  for (const LinkOption& option : link_options()) {
    const double value = option.field.get(link);
    if (value == option.field.get(before)) continue;
    if (value != 0) {
      scenario.set(std::string(option.name), option.format(value));
      continue;
    }
    for (const LinkOption& other : link_options()) {
      if (&other == &option || other.shapes == option.name) scenario.erase(std::string(other.name));
    }
  }
}

void write_lying_messages(Settings& scenario, const Trial& trial, const TrialRunner& runner) {
  const Graph& graph = runner.graph();
  std::vector<Settings>& tables = scenario.tables("message");
  for (const auto& [from, to, number, value] : trial.lies) {
    tables.push_back({{"from", graph.name(from)},
                      {"to", graph.name(to)},
                      {"number", std::to_string(number)},
                      {"lie", runner.search().lies[value]}});
  }
  for (const Vertex v : trial.traitors) {
    tables.push_back({{"from", graph.name(v)}, {"drop", "true"}});
  }
}

}  // namespace

TrialFreedom freedom_in(const Settings& scenario) {
  const auto weight = scenario.entries().find("weight");
  TrialFreedom freedom{
      .seed = !scenario.has("churn") && !scenario.has("mobility"),
      .network_seed = !scenario.has("network-seed"),
      .weights = weight != scenario.entries().end() && weight->second.values[0] == "random",
      .max_rounds = !scenario.has("max-rounds")};
  for (const LinkOption& option : link_options()) {
    if (is_set_for_some_links(scenario, option)) continue;
    freedom.common_link_options.insert(option.name);
    if (!scenario.has(option.name)) freedom.unset_link_options.insert(option.name);
  }
  return freedom;
}

Settings scenario_of(const Trial& trial, const TrialRunner& runner, Settings scenario) {
  const RunRequest request = runner.request_for(trial);
  const Execution& execution = request.execution;
  const Graph& graph = runner.graph();
  scenario.set("seed", std::to_string(execution.seed));
  if (execution.network_seed != execution.seed) {
    scenario.set("network-seed", std::to_string(execution.network_seed));
  }
  if (!trial.inputs.empty()) write_inputs(scenario, request.task.problem);
  if (!trial.ids.empty()) write_ids(scenario, request.task.problem);
  write_link_options(scenario, runner.request().execution.network.link, trial.link);

  scenario.tables("fault").clear();
  bool has_traitor = false;
  for (const Fault& fault : execution.network.faults) {
    scenario.tables("fault").push_back(to_table(fault, graph));
    has_traitor |= std::holds_alternative<faults::Byzantine>(fault);
  }
  if (!has_traitor) scenario.erase("adversary");
  for (const Change& change : trial.changes) {
    scenario.tables("change").push_back(to_table(change, runner.in_rounds(), graph));
  }
  if (!runner.in_rounds()) write_lying_messages(scenario, trial, runner);
  return scenario;
}

}  // namespace locus
