#include "locus/harness/commands/readers/explore_reader.hpp"

#include "locus/harness/checking/explore/global_state.hpp"
#include "locus/harness/checking/explore/powers.hpp"
#include "locus/harness/commands/readers/needs_check.hpp"
#include "locus/harness/commands/readers/scenario_reader.hpp"
#include "locus/harness/commands/readers/search_reader.hpp"
#include "locus/harness/commands/readers/task_reader.hpp"
#include "locus/harness/inputs/instance_settings.hpp"
#include "locus/harness/options/catalogue.hpp"
#include "locus/harness/runs/written_messages.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/formats/graph_source.hpp"
#include "locus/protocols/classic/catalog.hpp"

namespace locus::exploring {
namespace {

/// A user's code is the same on every graph, and loading it again would start a process.
Scenario moved_to(const std::string& code, Scenario scenario, Settings settings) {
  Task& task = scenario.task;
  scenario.graph6 = code;
  scenario.graph = task.network.graph = std::make_shared<const Graph>(load_graph("graph6:" + code));
  read_problem_of(task, settings);
  require_needs(settings, task);
  if (task.code) return scenario;
  const Spec spec(settings.required_text("protocol"));
  task.protocol = find_classic(spec.name())->make(spec, task.graph());
  return scenario;
}

/// A search that passed over any of these would prove something else than was asked.
void refuse_fixed_choices(Settings& settings) {
  for (const TableKind& kind : table_kinds()) {
    if (settings.tables(kind.name).empty()) continue;
    throw InputError(
        "{}: explore chooses faults and schedules itself, so it takes no [[{}]]; "
        "--faults says which kinds to try",
        settings.tables(kind.name)[0].table_origin, kind.name);
  }
  for (const std::string& name : options_with(settings, Trait::needs_network)) {
    if (name != "links")
      settings.fail_without_effect(name, "on locus explore, which tries every order");
  }
  if (settings.has("medium")) settings.fail("medium", "explore cannot follow it; locus hunt can");
  if (asks_for_changes(settings))
    throw InputError("explore chooses changes itself, with --faults churn");
  for (const char* name :
       {"adversary", "coins", "within", "max-messages", "engine", "samples", "metrics"}) {
    if (settings.has(name)) settings.fail_without_effect(name, "on locus explore");
  }
}

void read_powers(Settings& settings, Request& request) {
  const SearchOptions& options = request.options;
  const Task& task = request.scenario.task;
  if (request.rules.links == LinkMode::raw && task.protocol->style() == Style::rounds) {
    settings.fail("links", "explore takes whole rounds; --faults omit loses messages in them");
  }
  if (options.allows("churn") && !task.objection_to_changes.empty()) {
    settings.fail("faults", "churn: " + task.objection_to_changes);
  }
  if (options.allows("churn") && request.rules.each_coin)
    settings.fail("each-coin", "cannot yet be combined with --faults churn");
  Powers& powers = request.rules.powers;
  powers.lie_texts = options.lies;
  powers.extra_lies = options.extra_lies;
  if (task.protocol->style() == Style::rounds && settings.has("extra-lies"))
    settings.fail_without_effect("extra-lies", "in rounds");
  for (const std::string& text : options.lies) {
    powers.lies.push_back(
        *settings.read("lies", [&](const std::string&) { return written_message(task, text); }));
    if (powers.lies.back().bits() > request.rules.congest) {
      settings.fail("lies", fmt::format("{} is longer than --congest allows", text));
    }
  }
  for (const std::string& kind : options.faults) {
    try {
      if (!powers.add(kind, *task.protocol, request.rules.links))
        request.hidden_faults.push_back(kind);
    } catch (const InputError& error) {
      settings.fail("faults", error.what());
    }
  }
  powers.max_faulty = 1;
  if (!powers.fails_vertices() && options.max_faulty > 0U && !options.allows("crash")) {
    settings.fail("max-faulty",
                  "has no effect unless --faults has a fault of a vertex, such as stop");
  }
  powers.max_faulty = options.max_faulty.value_or(1);
  if (powers.has_strikes()) {
    powers.strikes =
        settings.count("max-strikes", 1, entry::most_strikes / powers.parts).value_or(1);
  } else {
    if (options.max_strikes)
      settings.fail_without_effect("max-strikes",
                                   "unless --faults has crash, amnesia, corrupt-state or churn");
  }
}

}  // namespace

Request read_request(Settings& settings, Report& report, Monitor& monitor) {
  refuse_fixed_choices(settings);
  settings.required_text("protocol");
  Request request{.options = read_search_options(settings),
                  .has_free_seed = settings.flag("further-seeds") || !settings.has("seed")};
  std::vector<std::string> codes;
  auto graph = std::make_shared<const Graph>(read_graphs(settings, codes, report, monitor));
  request.scenario = read_scenario(settings, std::move(graph), monitor, Engine::simulated);
  if (!codes.empty()) request.scenario.graph6 = codes[0];
  request.graph_count = std::max<std::size_t>(codes.size(), 1);
  request.scenario_on = [codes, first = request.scenario, settings](std::size_t place) {
    return place == 0 ? first : moved_to(codes[place], first, settings);
  };
  const Task& task = request.scenario.task;
  const Execution& execution = request.scenario.execution;
  const bool in_rounds = task.protocol->style() == Style::rounds;
  if (!in_rounds) {
    for (const char* name : {"until", "max-rounds"}) {
      if (!settings.has(name)) continue;
      settings.fail(name, "a search of events has no time and no rounds; --max-depth bounds it");
    }
  }
  if (execution.limits.end_time != never) settings.fail("until", "give a number of rounds");
  request.rules = {.inputs = request.options.each_input,
                   .links = execution.network.links,
                   .congest = execution.congest,
                   .last_round = execution.limits.last_round,
                   .max_rounds = execution.max_rounds,
                   .checker = task.checker.get(),
                   .is_hosted = task.code && task.code->is_hosted(),
                   .is_users = task.code.has_value(),
                   .each_coin = task.code && task.code->falls,
                   .safety_only = settings.flag("safety-only")};
  if (!task.code) {
    const Classic& classic = *find_classic(Spec(settings.required_text("protocol")).name());
    request.rules.may_read_ids = (classic.uses & Classic::ids) != 0;
    request.may_read_ports = !classic.bears_changes || !request.options.faults.empty();
  }
  read_powers(settings, request);

  const bool has_end = execution.limits.sets_end() || settings.has("max-rounds");
  // A ring election may take about so many events.
  const std::uint64_t size =
      in_rounds ? 0 : std::min<std::uint64_t>(task.graph().vertex_count(), 10'000);
  request.max_depth =
      settings.count("max-depth", 1, no_limit)
          .value_or(has_end ? no_limit : std::max<std::uint64_t>(1000, size * size));
  if (settings.flag("every-order")) request.orders = Orders::every;
  if (in_rounds && settings.has("every-order"))
    settings.fail_without_effect("every-order", "in rounds");
  request.memory = settings.size("memory").value_or(default_memory);
  request.budget = execution.limits.budget.value_or(default_budget);
  request.replay_needs_end = settings.has("max-depth") && !has_end;
  for (const std::string& input : request.rules.inputs) {
    Task given = task;
    given.problem.inputs.assign(task.graph().vertex_count(), input);
    require_needs(settings, given);
  }
  return request;
}

}  // namespace locus::exploring
