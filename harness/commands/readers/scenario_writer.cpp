#include "locus/harness/commands/readers/scenario_writer.hpp"

#include <fmt/format.h>

#include "locus/harness/inputs/fault_text.hpp"
#include "locus/harness/inputs/port_settings.hpp"
#include "locus/harness/options/catalogue.hpp"
#include "locus/harness/options/link_options.hpp"
#include "locus/harness/options/units.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

void write_link_options(Settings& options, const LinkProfile& before, const LinkProfile& link) {
  for (const LinkOption& option : link_options()) {
    const double value = option.field.get(link);
    if (value == option.field.get(before)) continue;
    if (value != 0) {
      options.set(std::string(option.name), option.format(value));
      continue;
    }
    for (const LinkOption& other : link_options()) {
      if (&other == &option || other.shapes == option.name) options.erase(std::string(other.name));
    }
  }
}

void write_problem(Settings& options, const Problem& before, const Problem& problem) {
  for (Vertex v = 0; v < problem.inputs.size() && before.inputs.empty(); ++v) {
    options.add("input", problem.graph->name(v) + '=' + problem.inputs[v]);
  }
  if (problem.listed_ids != before.listed_ids) {
    options.set("ids", fmt::format("{}", fmt::join(problem.listed_ids, ",")));
  }
  if (before.arc_ports.empty()) {
    for (std::string& row : ports_as_options(problem)) options.add("ports-of", std::move(row));
  }
}

/// `owner` is the key of the vertex that sends the message or sets the timer.
Settings to_table(const Cue& cue, const char* owner, const Graph& graph) {
  Settings table;
  if (cue.from) table.set(owner, graph.name(*cue.from));
  if (cue.to) table.set("to", graph.name(*cue.to));
  if (!cue.contains.empty()) table.set("contains", cue.contains);
  if (cue.number) table.set("number", std::to_string(*cue.number));
  if (cue.at) table.set("at", format_duration(Duration(*cue.at)));
  if (cue.again) table.set("again", format_duration(Duration(*cue.again)));
  if (cue.lie) table.set("lie", cue.lie_text);
  if (cue.drop) table.set("drop", "true");
  if (cue.hold > 0) table.set("hold", format_duration(Duration(cue.hold)));
  return table;
}

/// A search may change any fault, but only adds to the changes and the script.
void write_tables(Settings& options, const NetworkOptions& before, const NetworkOptions& network,
                  const Graph& graph) {
  options.tables("fault").clear();
  for (const Fault& it : network.faults) options.tables("fault").push_back(to_table(it, graph));
  for (const Change& it : std::span(network.changes.list).subspan(before.changes.list.size())) {
    options.tables("change").push_back(to_table(it, network.changes.by_round, graph));
  }
  for (const Cue& it : std::span(network.script.messages).subspan(before.script.messages.size())) {
    options.tables("message").push_back(to_table(it, "from", graph));
  }
  for (const Cue& it : std::span(network.script.timers).subspan(before.script.timers.size())) {
    options.tables("timer").push_back(to_table(it, "vertex", graph));
  }
}

}  // namespace

Settings write_scenario(const Scenario& scenario, const Scenario& original, Settings given) {
  const Execution& execution = scenario.execution;
  const Execution& before = original.execution;
  for (const std::string& name : options_with(given, Trait::steers_search)) given.erase(name);
  if (!scenario.graph6.empty()) {
    given.set("graph", "graph6:" + scenario.graph6);
    given.erase("format");
  }
  if (execution.engine) given.set("engine", name_of(*execution.engine));
  given.set("seed", std::to_string(execution.seed));
  if (execution.network_seed != execution.seed) {
    given.set("network-seed", std::to_string(execution.network_seed));
  }
  if (const RunLimits& limits = execution.limits; limits.sets_end() && !before.limits.sets_end()) {
    given.set("until", limits.end_time != never ? format_duration(Duration(limits.end_time))
                                                : std::to_string(limits.last_round));
  }
  if (const Moment within = scenario.checking.within; within != original.checking.within) {
    const bool in_rounds = scenario.task.protocol->style() == Style::rounds;
    given.set("within", in_rounds ? std::to_string(within) : format_duration(Duration(within)));
  }
  if (execution.max_rounds < before.max_rounds)
    given.set("max-rounds", std::to_string(execution.max_rounds));
  if (!has_part<faults::Byzantine>(execution.network.faults, *scenario.graph))
    given.erase("adversary");
  if (const auto& code = scenario.task.code; code && code->falls && !given.has("coins")) {
    for (const auto& [v, falls] : *code->falls) {
      given.add("coins",
                fmt::format("{}={}", scenario.graph->name(v),
                            falls.empty() ? "0" : fmt::format("{}", fmt::join(falls, ","))));
    }
  }
  write_problem(given, original.task.problem, scenario.task.problem);
  write_link_options(given, before.network.link, execution.network.link);
  write_tables(given, before.network, execution.network, *scenario.graph);
  return given;
}

}  // namespace locus
