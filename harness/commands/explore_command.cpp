#include "locus/harness/checking/explore/findings_report.hpp"
#include "locus/harness/checking/story/recorded_run.hpp"
#include "locus/harness/commands/command.hpp"
#include "locus/harness/commands/readers/explore_reader.hpp"
#include "locus/harness/commands/readers/scenario_reader.hpp"
#include "locus/harness/commands/saved_failure.hpp"
#include "locus/harness/inputs/output_settings.hpp"
#include "locus/harness/output/output_file.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

Outcome outcome_of_request(const Scenario& run, const Monitor& monitor) {
  return outcome_of(simulate(run, *run.task.protocol, monitor), run.task.protocol->style());
}

/// The search takes the first way to a state, which may have faults that played no part.
/// In rounds each stands alone, so it can be left out.
void drop_idle_faults(Scenario& run, const Outcome& outcome, const Monitor& monitor) {
  for (std::size_t i = run.execution.network.faults.size(); i-- > 0;) {
    Scenario fewer = run;
    std::vector<Fault>& left = fewer.execution.network.faults;
    if (has_part<faults::Byzantine>({&left[i], 1}, *run.graph)) continue;
    left.erase(left.begin() + static_cast<std::ptrdiff_t>(i));
    if (outcome_of_request(fewer, monitor) == outcome) run = std::move(fewer);
  }
}

/// Only what a real run shows is reported as a failure.
void report_suspect(Report& report, const exploring::Request& request,
                    const exploring::Suspect& suspect, const SearchOrigin& origin,
                    std::optional<OutputFile>& file, Monitor& monitor) {
  Settings written = write_scenario(suspect.scenario, origin.scenario, origin.options);
  Scenario run = read_scenario(written, suspect.scenario.graph, monitor);
  const Outcome outcome = outcome_of_request(run, monitor);
  if (!outcome.failed()) {
    return report.fail(
        ExitStatus::cannot_be_met,
        fmt::format("the search met a failure that a real run does not repeat ({}). Does the "
                    "protocol or the checker depend on the time, on globals or on unseeded "
                    "randomness? locus run --audit looks for the last two",
                    suspect.reason));
  }
  const bool in_rounds = request.scenario.task.protocol->style() == Style::rounds;
  if (in_rounds && !suspect.loop) drop_idle_faults(run, outcome, monitor);
  report.set_flag("found", true);
  report.set_count("seed", run.execution.seed);
  if (run.execution.seed != request.scenario.execution.seed) {
    report.line("seed", fmt::format("{}; those before it showed no failure", run.execution.seed));
  }
  report.set_count("depth", suspect.depth);
  const std::string& reason = suspect.loop ? suspect.reason : outcome.reason;
  report.set_flag("endless", suspect.loop.has_value());
  report.set_text("failure/kind", suspect.loop ? "endless" : name_of(outcome.kind));
  report.set_text("failure/reason", reason);
  report.set_count("failure/faults", run.execution.network.faults.size());
  report.set_flag("failure/shortest", suspect.is_shortest && !suspect.loop);
  if (request.graph_count > 1) report_graph(report, *run.graph);
  const std::string length =
      in_rounds ? counted(outcome.rounds, "round") : counted(suspect.depth, "event");
  report.line("result", suspect.loop
                            ? suspect.reason.substr(0, suspect.reason.find_first_of(":\n"))
                            : fmt::format("a run of {} {}{}", length, verb_of(outcome),
                                          suspect.is_shortest ? ", and no shorter one fails" : ""));
  if (!in_rounds) report.line("", "the times in its story only put the events in order");
  report.fail(ExitStatus::check_failed, reason);
  run.graph6 = suspect.scenario.graph6;
  report_found_failure(report, file, origin, run, outcome, suspect.scenario.graph, monitor,
                       suspect.loop);
}

void execute_explore(const exploring::Request& request, const SearchOrigin& origin, Report& report,
                     Monitor& monitor) {
  std::optional<OutputFile> file = open_if_wanted(origin.out);
  report_scope(report, request);
  const exploring::Findings findings = explore(request, monitor);
  report_coverage(report, request, findings);
  if (findings.suspect)
    return report_suspect(report, request, *findings.suspect, origin, file, monitor);
  report_pass(report, request, findings);
}

Job prepare_explore(Settings& settings, Report& report, Monitor& monitor) {
  const OutputPath out = read_output(settings, "out", ".toml");
  const exploring::Request request = exploring::read_request(settings, report, monitor);
  return std::bind_front(execute_explore, request, SearchOrigin{settings, request.scenario, out});
}

}  // namespace

Command explore_command() {
  return {
      .name = "explore",
      .summary =
          "try every order, fault, input and graph within bounds, to prove or break a protocol",
      .options = {"Graph", "Protocol", "Problem", "until", "check", "Searching", "Exploring",
                  "Limits", "seed", "threads", "links", "congest", "out"},
      .prepare = prepare_explore,
      .notes =
          "--graph may be a graph6 file of many graphs. There are no faults unless --faults\n"
          "names some, and then --max-faulty and --max-strikes are 1 unless they are given.\n"
          "A failure is saved as a scenario, in --out or else failure.toml.\n\n"
          "Examples:\n"
          "  locus explore --graph complete:4 --protocol floodset --faults stop --each-input 0,1\n"
          "  nauty-geng -c 5 | locus explore --graph - --protocol my.py --check mis --each-ids"};
}

}  // namespace locus
