#include <algorithm>

#include "locus/harness/checking/hunt/hunt.hpp"
#include "locus/harness/commands/command.hpp"
#include "locus/harness/commands/readers/scenario_reader.hpp"
#include "locus/harness/commands/readers/search_reader.hpp"
#include "locus/harness/commands/saved_failure.hpp"
#include "locus/harness/inputs/instance_settings.hpp"
#include "locus/harness/inputs/output_settings.hpp"
#include "locus/harness/options/link_options.hpp"
#include "locus/harness/output/output_file.hpp"
#include "locus/harness/runs/operations_report.hpp"
#include "locus/harness/runs/run_report.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

struct HuntRequest {
  SearchOrigin origin;
  std::shared_ptr<const Graph> first_graph;
  std::shared_ptr<DeadlineMonitor> deadline;
  TrialRunner runner;
  std::uint32_t tries = 0;
  Duration budget{};
};

/// Those of the hunt's kinds that the layers below the protocol hide from it.
std::vector<std::string> unseen_kinds(const TrialRunner& runner) {
  const NetworkOptions& network = runner.request().execution.network;
  const bool hides_time = runner.in_rounds() && network.synchronizer != SynchronizerKind::none;
  std::vector<std::string> kinds = runner.search().faults;
  std::erase_if(kinds, [&](const std::string& kind) {
    if (kind == "delay" || kind == "slow") return !hides_time;
    if (kind == "churn" || network.links == LinkMode::raw) return true;
    const std::optional<Fault> fault = runner.specimen(kind);
    return fault &&
           (!is_masked(*fault, runner.graph()) || (!hides_time && failing_vertex_of(*fault)));
  });
  return kinds;
}

void report_unseen(Report& report, const TrialRunner& runner) {
  const std::vector<std::string> unseen = unseen_kinds(runner);
  if (unseen.empty()) return;
  const std::string kinds = join(unseen, ", ");
  report.line("unseen",
              runner.in_rounds()
                  ? fmt::format("the protocol could not have seen {}:\nthe links and the "
                                "synchronizer hide them from a round-style protocol",
                                kinds)
                  : fmt::format("the protocol could not have seen {}, except as delay:\nthe links "
                                "repair them, unless you add --links raw",
                                kinds));
  if (runner.in_rounds() && unseen.size() == runner.search().faults.size()) {
    report.note(
        "the protocol saw no fault; it would see --faults stop, omit, amnesia, byzantine "
        "or churn");
  }
}

void report_catch(Report& report, const TrialRunner& runner, const HuntResult& result) {
  const auto& [trial, outcome] = *result.failure;
  const Execution execution = runner.request_for(trial).execution;
  const std::size_t faults = execution.network.faults.size();
  const std::size_t faulty = trial.failing_vertices().size();
  report.set_text("failure/kind", name_of(outcome.kind));
  report.set_text("failure/reason", outcome.reason);
  report.set_count("failure/faults", faults);
  report.set_count("failure/faults_at_first", result.faults_at_first);
  report.set_count("failure/changes", trial.changes.size());
  report.set_count("failure/faulty_vertices", faulty);
  report.line("result", fmt::format("try {} {}", with_commas(result.tries), verb_of(outcome)));
  std::string size = counted(faults, "fault");
  if (!trial.changes.empty()) size += " and " + counted(trial.changes.size(), "change");
  report.set_count("failure/holds", trial.holds.size());
  if (!trial.holds.empty())
    size += " and " + counted(trial.holds.size(), "wait", "waits") + " of messages";
  if (result.cut_short) size += ", when shrinking was cut short";
  report.line("shrunk to", size);
  if (faulty > 1 && !runner.search().max_faulty) {
    report.note(fmt::format("{} vertices fail; --max-faulty says how many may", faulty));
  }
  report_network(report, execution, runner.graph(), runner.protocol().style());
  report.fail(ExitStatus::check_failed, outcome.reason);
}

void report_escape(Report& report, const HuntRequest& request, const HuntResult& result) {
  report.set_null("failure");
  report.line("result", "no failure in " + counted(result.tries, "try", "tries"));
  const Scenario& scenario = request.runner.request();
  if (!judges(scenario.checking.checker)) {
    report.note("no output was judged; --check names a checker");
  } else if (scenario.leaves_conditions_untried()) {
    report.note(conditions_need_within);
  }
  if (operations_judge(scenario.checking.checker) != nullptr && !result.has_responses)
    report_no_responses(report);
  report_unseen(report, request.runner);
  if (!result.cut_short) return;
  report.fail(
      ExitStatus::cannot_be_met,
      result.tries == 0
          ? "--budget ran out during the first try; a protocol that runs for ever needs --until"
          : fmt::format("--budget ran out after {} of {}", with_commas(result.tries),
                        counted(request.tries, "try", "tries")));
}

void execute_hunt(const HuntRequest& request, Report& report, Monitor& monitor) {
  const TrialRunner& runner = request.runner;
  std::optional<OutputFile> file = open_if_wanted(request.origin.out);
  const std::vector<std::string>& kinds = runner.search().faults;
  const std::uint64_t seed = runner.request().execution.seed;
  report.set_text("protocol", runner.protocol().name());
  report.set_count("seed", seed);
  report.set_texts("kinds", kinds);
  report.set_texts("unseen", unseen_kinds(runner));
  report.line("protocol", runner.protocol().name());
  report.line("hunt",
              fmt::format("{}; seed {}", kinds.empty() ? "no faults" : join(kinds, ", "), seed));

  request.deadline->start(request.budget);
  const HuntResult result = hunt(runner, request.tries, *request.deadline);
  report.set_count("tries", result.tries);
  report.set_flag("found", result.failure.has_value());
  if (!result.failure) return report_escape(report, request, result);

  report_catch(report, runner, result);
  const auto& [trial, outcome] = *result.failure;
  report_found_failure(report, file, request.origin, runner.request_for(trial), outcome,
                       request.first_graph, monitor);
}

/// An option that shapes another means nothing without it, so the two are free only together.
bool is_set_for_some_links(const Settings& scenario, const LinkOption& option) {
  if (scenario.has(option.from_graph.name)) return true;
  if (option.name == "delay" && scenario.has("latencies")) return true;
  return std::ranges::any_of(scenario.tables("link"), [&](const Settings& table) {
    return std::ranges::any_of(link_options(), [&](const LinkOption& other) {
      return table.has(other.name) && (other.name == option.name || other.shapes == option.name);
    });
  });
}

TrialFreedom freedom_in(const Settings& scenario) {
  TrialFreedom freedom{.seed = !scenario.has("churn") && !scenario.has("mobility"),
                       .network_seed = !scenario.has("network-seed"),
                       .max_rounds = !scenario.has("max-rounds")};
  for (const LinkOption& option : link_options()) {
    if (is_set_for_some_links(scenario, option)) continue;
    freedom.common_link_options.insert(option.name);
    if (!scenario.has(option.name)) freedom.unset_link_options.insert(option.name);
  }
  return freedom;
}

void reject_unfit_kinds(Settings& settings, const TrialRunner& runner) {
  if (runner.graph().vertex_count() == 0) return;
  for (const std::string& kind : runner.search().faults) {
    std::optional<std::string> objection;
    if (const std::optional<Fault> fault = runner.specimen(kind)) {
      objection = objection_to_fault(*fault, runner.protocol());
    } else if (kind == "churn" && !runner.request().task.objection_to_changes.empty()) {
      objection = runner.request().task.objection_to_changes;
    }
    if (objection) settings.fail("faults", fmt::format("{}: {}", kind, *objection));
  }
  if (settings.has("adversary") && !runner.search().allows("byzantine") &&
      !has_part<faults::Byzantine>(runner.plain_trial().faults, runner.graph())) {
    settings.fail("adversary", "has no effect unless --faults has byzantine");
  }
}

Job prepare_hunt(Settings& settings, Report& report, Monitor& monitor) {
  SearchOptions search = read_search_options(
      settings, {"delay", "slow", "loss", "duplicate", "cut", "partition", "crash"});
  const auto tries =
      static_cast<std::uint32_t>(settings.count("tries", 1, 1'000'000'000).value_or(1000));
  const Duration budget = settings.duration("budget").value_or(std::chrono::minutes(10));
  const OutputPath out = read_output(settings, "out", ".toml");
  if (settings.text("engine").value_or("simulated") != "simulated") {
    settings.fail("engine", "only a simulated run can be replayed exactly");
  }
  settings.required_text("protocol");

  auto graph = std::make_shared<const Graph>(read_graph(settings, report, monitor));
  auto deadline = std::make_shared<DeadlineMonitor>(monitor);
  TrialRunner runner(read_scenario(settings, graph, *deadline, Engine::simulated),
                     std::move(search), freedom_in(settings), *deadline);
  reject_unfit_kinds(settings, runner);
  for (const char* name : {"samples", "audit", "trace", "metrics"}) {
    settings.decline(name, "on locus hunt");
  }
  return std::bind_front(execute_hunt, HuntRequest{{settings, runner.request(), out},
                                                   std::move(graph),
                                                   std::move(deadline),
                                                   std::move(runner),
                                                   tries,
                                                   budget});
}

}  // namespace

Command hunt_command() {
  return {.name = "hunt",
          .summary = "search for delays and faults that break a protocol, and shrink them",
          .options = {"Graph", "Protocol", "Problem", "Ending", "Faults", "check", "Searching",
                      "Hunting", "budget", "seed", "threads", "Network", "out"},
          .prepare = prepare_hunt,
          .notes =
              "Without --faults it draws delay, slow, loss, duplicate, cut, partition and crash.\n"
              "A failure is saved as a scenario, in --out or else failure.toml.\n\n"
              "Examples:\n"
              "  locus hunt --graph cycle:6 --protocol my.py --check mis\n"
              "  locus hunt --graph complete:4 --protocol floodset --faults stop --max-faulty 2"};
}

}  // namespace locus
