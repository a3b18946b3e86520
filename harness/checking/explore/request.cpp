#include "locus/harness/checking/explore/request.hpp"

#include "locus/harness/checking/explore/seat.hpp"
#include "locus/harness/hosting/library.hpp"
#include "locus/harness/options/catalogue.hpp"
#include "locus/harness/runs/library_needs.hpp"
#include "locus/harness/runs/run_rules.hpp"
#include "locus/harness/runs/written_messages.hpp"
#include "locus/models/base/text.hpp"

namespace locus::exploring {
namespace {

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
  if (asks_for_changes(settings))
    throw InputError("explore chooses changes itself, with --faults churn");
  for (const char* name : {"adversary", "max-messages", "engine", "samples", "metrics"}) {
    if (settings.has(name)) settings.fail_without_effect(name, "on locus explore");
  }
}

void refuse_unsearchable(const Settings& settings, const Request& request) {
  const SearchOptions& options = request.options;
  const bool is_raw = request.rules.links == LinkMode::raw;
  const bool in_rounds = request.task.protocol->style() == Style::rounds;
  if (is_raw && in_rounds) {
    settings.fail("links", "explore takes whole rounds; --faults omit loses messages in them");
  }
  if (is_raw && options.allows("corrupt")) {
    settings.fail("faults", "explore cannot try every flipped bit; locus hunt draws some");
  }
  if (options.allows("churn")) {
    // Whatever would refuse a network that changes has to do so now, and not in the replay.
    Settings changing = settings;
    changing.tables("change").push_back({{"kind", "leave"},
                                         {"vertex", request.task.graph().name(0)},
                                         {in_rounds ? "round" : "at", in_rounds ? "1" : "1s"}});
    read_task(changing, request.graphs.first);
  }
  if (options.allows("byzantine") && options.lies.empty()) {
    settings.fail("faults", "byzantine needs --lies, the values that a traitor may send");
  }
  if (options.allows("corrupt-state") && !request.task.protocol->is_corruptible()) {
    settings.fail("faults",
                  "the protocol defines no on_corrupt, so corrupt-state would do nothing");
  }
}

void read_powers(Settings& settings, Request& request) {
  const SearchOptions& options = request.options;
  const bool in_rounds = request.task.protocol->style() == Style::rounds;
  const bool is_raw = request.rules.links == LinkMode::raw;
  const auto shows = [&](const char* kind, bool is_seen) {
    if (options.allows(kind) && !is_seen) request.hidden_faults.emplace_back(kind);
    return options.allows(kind) && is_seen;
  };
  Powers& powers = request.rules.powers;
  for (const char* kind : {"loss", "cut", "partition", "corrupt"})
    powers.loss |= shows(kind, is_raw);
  powers.duplicate = shows("duplicate", is_raw);
  powers.crash = shows("crash", !in_rounds);
  powers.stop = options.allows("stop");
  powers.omit = options.allows("omit");
  powers.amnesia = options.allows("amnesia");
  powers.corrupt = options.allows("corrupt-state");
  powers.churn = options.allows("churn");
  powers.lie_texts = options.lies;
  for (const std::string& text : options.lies) {
    powers.lies.push_back(*settings.read(
        "lies", [&](const std::string&) { return written_message(request.task, text); }));
    if (powers.lies.back().bits() > request.rules.congest) {
      settings.fail("lies", fmt::format("{} is longer than --congest allows", text));
    }
  }
  powers.max_faulty = 1;
  if (!powers.fails_vertices() && options.max_faulty > 0U && !options.allows("crash")) {
    settings.fail("max-faulty",
                  "has no effect unless --faults has a fault of a vertex, such as stop");
  }
  powers.max_faulty = options.max_faulty.value_or(1);
  if (powers.has_strikes()) {
    powers.strikes = settings.count("max-strikes", 1, seat::most_strikes).value_or(1);
  } else {
    settings.decline("max-strikes", "unless --faults has crash, amnesia, corrupt-state or churn");
  }
}

}  // namespace

void require_fit(const Request& request, std::shared_ptr<const Graph> graph, Problem problem) {
  const std::string& name = request.settings.entries().at("protocol").values.back();
  const LibraryProtocol* protocol = find_library_protocol(lower_case(trim(name)));
  if (protocol == nullptr) return;
  Task task = request.task;
  task.network.graph = std::move(graph);
  task.problem = std::move(problem);
  require_needs(*protocol, request.settings, task);
}

Request read_request(Settings& settings, Report& report, Monitor& monitor) {
  refuse_fixed_choices(settings);
  settings.required_text("protocol");
  Request request{.options = read_search_options(settings)};
  request.graphs = read_graph_list(settings, report, monitor);
  request.task = read_task(settings, request.graphs.first, monitor);
  const Task& task = request.task;
  if (task.protocol->style() != Style::rounds) {
    for (const char* name : {"until", "max-rounds"}) {
      if (!settings.has(name)) continue;
      settings.fail(name, "a search of events has no time and no rounds; --max-depth bounds it");
    }
  }
  settings.set("engine", "simulated");
  const Execution execution = read_run_rules(settings, task, monitor);
  if (execution.limits.end_time != never) settings.fail("until", "give a number of rounds");
  request.rules = {.inputs = request.options.each_input,
                   .links = execution.network.links,
                   .seed = execution.seed,
                   .congest = execution.congest,
                   .last_round = execution.limits.last_round,
                   .max_rounds = execution.max_rounds,
                   .checker = task.checker.get(),
                   .is_hosted = task.code && task.code->runs_in_child()};
  refuse_unsearchable(settings, request);
  read_powers(settings, request);

  const bool has_end = execution.limits.sets_end() || settings.has("max-rounds");
  request.max_depth = settings.count("max-depth", 1, no_limit).value_or(has_end ? no_limit : 1000);
  request.memory = settings.size("memory").value_or(std::uint64_t{4} << 30U);
  request.budget = execution.limits.budget.value_or(std::chrono::minutes(10));
  request.threads = execution.threads;
  if (settings.has("max-depth") && !has_end) {
    const bool in_rounds = task.protocol->style() == Style::rounds;
    // A replay gives each event 10 ms.
    request.replay_end = in_rounds ? std::to_string(request.max_depth)
                                   : fmt::format("{}s", 10 + request.max_depth / 100);
  }
  request.settings = settings;
  for (const std::string& input : request.rules.inputs) {
    Problem problem = task.problem;
    problem.inputs.assign(task.graph().vertex_count(), input);
    require_fit(request, request.graphs.first, std::move(problem));
  }
  request.scenario = without_search_options(settings);
  for (const char* name : {"max-depth", "max-strikes", "memory"}) request.scenario.erase(name);
  return request;
}

}  // namespace locus::exploring
