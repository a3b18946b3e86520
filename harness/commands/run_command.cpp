#include <algorithm>
#include <nlohmann/json.hpp>

#include "locus/harness/checking/story/story.hpp"
#include "locus/harness/commands/command.hpp"
#include "locus/harness/commands/readers/scenario_reader.hpp"
#include "locus/harness/commands/readers/worker_options.hpp"
#include "locus/harness/hosting/debugger.hpp"
#include "locus/harness/hosting/library.hpp"
#include "locus/harness/inputs/instance_settings.hpp"
#include "locus/harness/runs/aimed_faults.hpp"
#include "locus/harness/runs/scenario.hpp"
#include "locus/models/base/text.hpp"
#include "locus/protocols/checkers/catalog.hpp"
#include "locus/protocols/classic/catalog.hpp"

namespace locus {
namespace {

void list_library(Report& report) {
  report.block("\nProtocols in Python, which `locus new NAME --from PROTOCOL` copies\n\n");
  for (const LibraryProtocol& protocol : library_protocols()) {
    const std::vector<std::string> keys = protocol.needs.param_keys();
    report.block(fmt::format("  {:<21}{}\n  {:<21}try {}\n", protocol.name, protocol.summary, "",
                             protocol.needs.example));
    if (!keys.empty()) report.block(fmt::format("  {:<21}--param {}\n", "", join(keys, ", ")));
    const std::string key = fmt::format("library/{}/", protocol.name);
    report.set_text(key + "summary", protocol.summary);
    report.set_text(key + "checker", protocol.checker);
    report.set_text(key + "example", protocol.needs.example);
    report.set_texts(key + "params", keys);
  }
}

void list_built_ins(Report& report, Monitor& /*monitor*/) {
  report.block("Protocols, for --protocol\n\n");
  for (const Classic& classic : classics()) {
    const bool needs_ids = (classic.uses & Classic::ids) != 0;
    report.block(fmt::format("  {:<18}{}{}\n  {:<18}output: {}; rounds: {}\n", classic.usage,
                             classic.summary, needs_ids ? " (needs ids)" : "", "", classic.output,
                             classic.rounds));
    const auto key = [&](const char* field) {
      return fmt::format("protocols/{}/{}", classic.name(), field);
    };
    report.set_text(key("usage"), classic.usage);
    report.set_text(key("summary"), classic.summary);
    report.set_text(key("output"), classic.output);
    report.set_text(key("rounds"), classic.rounds);
    report.set_text(key("checker"), classic.checker);
    report.set_flag(key("needs_ids"), needs_ids);
  }
  list_library(report);
  report.block("\nCheckers, for --check\n\n");
  std::vector<CheckerInfo> checkers = checker_list();
  for (const auto& [name, demand] : library_checkers()) checkers.push_back({name, demand});
  for (const auto& [usage, demand] : checkers) {
    report.block(fmt::format("  {:<20} {}\n", usage, demand));
    report.set_text(fmt::format("checkers/{}", usage), demand);
  }
  report.block("\nYour own protocol is FILE.py, FILE.so or exec:COMMAND; see `locus new`.\n");
}

void execute_alone(const Scenario& scenario, Report& report, Monitor& monitor) {
  execute(scenario, report, monitor);
}

void execute_and_tell(const Scenario& given, Report& report, Monitor& monitor) {
  const Scenario scenario = aim_faults(given, report, monitor);
  std::vector<Output> outputs;
  execute(scenario, report, monitor, &outputs);
  const std::string status = report.json().value("status", "");
  if (report.status() == ExitStatus::done || status == name_of(RunStatus::out_of_time)) return;
  const bool is_endless =
      status == name_of(RunStatus::round_limit) || status == name_of(RunStatus::message_limit);
  const std::optional<Story> story = tell_story(scenario, is_endless, monitor);
  if (!story) return;
  // It would be the story of another run.
  if (story->steps > 0 && story->outputs != outputs) return warn_of_hidden_state(report, scenario);
  report_story(report, *story, *scenario.graph);
}

/// Under `--pdb`. A run that fails without an exception stops at the last step of its story.
Scenario with_blamed_step(Scenario scenario, const Monitor& monitor) {
  Scenario rehearsal = scenario;
  rehearsal.task.protocol = scenario.quiet_protocol();
  const RunResult result = simulate(rehearsal, *rehearsal.task.protocol, monitor);
  // The story is told on `simulated`, and an exception shows its own place.
  const bool has_raised = result.error.find("\nTraceback") != std::string::npos;
  const std::optional<Story> story =
      has_raised ? std::nullopt : tell_story(rehearsal, false, monitor);
  UserCode& code = *scenario.task.code;
  for (const StoryLine& line : story ? story->lines : std::vector<StoryLine>()) {
    if (line.kind == StoryLine::Kind::step)
      code.debugged_turn = {line.vertex, line.turn ? *line.turn : *line.round};
  }
  if (code.debugged_turn) scenario.task.protocol = code.load_protocol();
  return scenario;
}

bool wants_blamed_step(Settings& settings, const Scenario& scenario) {
  if (!settings.has("pdb") || !settings.flag("pdb")) return false;
  if (!scenario.task.code || !scenario.task.code->debugs)
    settings.fail("pdb", "is for a protocol in Python");
  return settings.has("scenario") && scenario.runs == 1 && scenario.engine() != Engine::actors;
}

bool wants_story(Settings& settings, Scenario& scenario) {
  // A saved failure names its engine, and its report should open at the story.
  if (settings.has("report") && !settings.has("story") && !settings.has("workers") &&
      scenario.runs == 1 && settings.text("engine") == "simulated") {
    settings.set("story", "true");
  }
  if (!settings.flag("story")) return false;
  if (scenario.runs > 1) settings.fail("story", "is that of one run, and --samples asks for more");
  if (scenario.execution.engine.value_or(Engine::simulated) != Engine::simulated) {
    settings.fail("story", "needs --engine simulated, whose runs can be repeated exactly");
  }
  scenario.execution.engine = Engine::simulated;
  return true;
}

Job prepare_run(Settings& settings, Report& report, Monitor& monitor) {
  if (settings.flag("list")) {
    if (settings.has("report")) settings.fail("report", "has no effect with --list");
    return list_built_ins;
  }
  if (!settings.has("protocol")) {
    throw InputError("--protocol is missing; `locus run --list` describes the built-ins");
  }
  if (settings.has("pdb") && settings.flag("pdb") && !has_terminal())
    settings.fail("pdb", "needs a terminal, for its input and its errors");
  auto graph = std::make_shared<const Graph>(read_graph(settings, report, monitor));
  try {
    Scenario scenario = read_scenario(settings, std::move(graph), monitor);
    if (!has_part<faults::Byzantine>(scenario.execution.network.faults, *scenario.graph)) {
      settings.decline("adversary", "without a [[fault]] of kind byzantine");
    }
    if (settings.has("workers") && scenario.checking.watches()) {
      settings.fail("workers",
                    "an invariant, a measure or --within sees the whole run, which must stay here");
    }
    if (settings.has("workers") && (operations_judge(scenario.checking.checker) != nullptr ||
                                    !scenario.execution.wheres.empty())) {
      settings.fail("workers",
                    "a checker of operations, or a fault's `where`, sees the whole run, which must "
                    "stay here");
    }
    const auto workers = read_briefed_workers(settings, scenario.task.is_local);
    scenario.execution.executor = workers;
    const auto job = wants_story(settings, scenario) ? execute_and_tell : execute_alone;
    if (!wants_blamed_step(settings, scenario))
      return with_work_report(workers, std::bind_front(job, std::move(scenario)));
    return [job, scenario](Report& result, Monitor& watcher) {
      job(with_blamed_step(aim_faults(scenario, result, watcher), watcher), result, watcher);
    };
  } catch (const Error& error) {
    if (error.status() == ExitStatus::check_failed) {
      report.set_text("status", name_of(RunStatus::protocol_error));
    }
    throw;
  }
}

}  // namespace

Command run_protocol_command() {
  return {.name = "run",
          .summary = "run a protocol that is not a sampler, and check its output",
          .options = {"Graph", "Protocol", "Problem", "Ending", "budget", "Faults", "Checking",
                      "Watching", "Explaining", "list", "samples", "Execution", "Workers",
                      "Network", "out", "report", "Recording"},
          .prepare = prepare_run,
          .notes =
              "Examples:\n"
              "  locus run --list\n"
              "  locus run --graph torus:8x8 --protocol luby-mis --loss 10%\n"
              "  locus run --graph cycle:20 --protocol my.py --check coloring:q=3 --audit",
          .has_page = true};
}

}  // namespace locus
