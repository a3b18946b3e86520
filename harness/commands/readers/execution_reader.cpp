#include "locus/harness/commands/readers/execution_reader.hpp"

#include <fmt/core.h>

#include "locus/harness/inputs/change_settings.hpp"
#include "locus/harness/inputs/link_settings.hpp"
#include "locus/harness/inputs/script_settings.hpp"
#include "locus/harness/options/catalogue.hpp"
#include "locus/harness/options/scenario_file.hpp"
#include "locus/models/base/parallel.hpp"

namespace locus {

unsigned read_threads(Settings& settings) {
  return static_cast<unsigned>(settings.count("threads", 1, 1024).value_or(available_threads()));
}

Execution read_execution(Settings& settings, const Graph& graph, Style style) {
  if (asks_for_changes(settings)) {
    throw InputError(
        "this needs a graph that stays as it is; only sample and verify follow changes");
  }
  Execution execution = read_execution(settings, {graph, style}, {});
  if (execution.engine == Engine::lockstep && !execution.network.faults.empty()) {
    settings.fail("engine", "lockstep has no network for the scenario's tables");
  }
  return execution;
}

Execution read_execution(Settings& settings, const FaultTarget& target, Changes changes,
                         std::optional<Engine> engine) {
  const Graph& graph = target.graph;
  const Style style = target.style;
  Execution execution;
  execution.seed = execution.network_seed = read_seed(settings);
  execution.observer = settings.environment.observer;
  execution.in_bulk = settings.environment.in_bulk;
  if (execution.observer != nullptr) execution.observer->show_graph(graph);
  execution.threads = read_threads(settings);
  execution.congest = settings.count("congest", 0, no_limit - 1).value_or(no_limit);
  execution.metrics_path = settings.text("metrics").value_or("");

  const std::vector<std::string> network_options = options_with(settings, Trait::needs_network);
  bool has_tables = has_tables_with(settings, Trait::needs_network);
  std::vector<Fault> faults;
  for (Settings& table : settings.tables("fault")) {
    std::optional<Where> where;
    // A command that names the engine is a search, and a sampler has no protocol yet.
    const bool follows_outputs = !engine && target.protocol != nullptr;
    faults.push_back(read_fault(table, target, follows_outputs ? &where : nullptr));
    has_tables |= !when_of(faults.back()).by_round;
    if (where) execution.wheres[faults.size() - 1] = *where;
  }
  if (const auto named = settings.choice("engine", {"actors", "simulated", "lockstep"})) {
    execution.engine = static_cast<Engine>(*named);
  } else if (engine) {
    execution.engine = engine;
  } else if (asks_for_network(settings) || style != Style::rounds) {
    execution.engine = Engine::simulated;
  }

  if (execution.engine == Engine::actors && style != Style::rounds && !execution.wheres.empty())
    settings.fail("engine",
                  "a fault's `where` needs simulated, whose runs can be repeated exactly");
  if (execution.engine == Engine::lockstep) {
    if (style != Style::rounds) settings.fail("engine", "lockstep runs only round-style protocols");
    if (has_tables) {
      settings.fail("engine",
                    "lockstep has no network for the scenario's links, or its faults by time");
    }
    for (const std::string& name : network_options) {
      settings.decline(name, "with --engine lockstep, which has no network");
    }
  } else {
    execution.network = read_network(settings, graph, execution.engine == Engine::simulated, style,
                                     target.reach_all);
    execution.network_seed = settings.count("network-seed").value_or(execution.seed);
    execution.trace_path = settings.text("trace").value_or("");
  }
  execution.network.faults = std::move(faults);
  execution.network.script = read_script(settings, target);
  execution.network.changes = std::move(changes);
  if (target.protocol != nullptr) execution.runtime = target.protocol->runtime();
  if (!execution.trace_path.empty()) {
    Settings rerun = settings;
    rerun.set("engine", name_of(*execution.engine));
    execution.scenario = to_portable_scenario(rerun);
  }
  return execution;
}

}  // namespace locus
