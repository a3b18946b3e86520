#include "locus/harness/commands/saved_failure.hpp"

#include <filesystem>

#include "locus/harness/checking/story/recorded_run.hpp"
#include "locus/harness/checking/story/story.hpp"
#include "locus/harness/commands/readers/scenario_reader.hpp"
#include "locus/harness/options/catalogue.hpp"
#include "locus/harness/options/scenario_file.hpp"
#include "locus/harness/output/safe_text.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

std::string free_name() {
  std::string name = "failure.toml";
  std::error_code absent;
  for (int number = 2; std::filesystem::exists(std::filesystem::symlink_status(name, absent));) {
    name = fmt::format("failure-{}.toml", number++);
  }
  return name;
}

/// A scenario cannot name code to run, so the command line must.
std::string replay_options(const Settings& scenario, const std::string& path) {
  std::string options = "--scenario " + shell_word(path);
  for (const OptionInfo& option : option_catalogue()) {
    const auto found = scenario.entries().find(option.name);
    if (found == scenario.entries().end()) continue;
    const std::string& value = found->second.values[0];
    if (names_code(option.name, value))
      options += fmt::format(" --{} {}", option.name, shell_word(value));
  }
  return options;
}

/// A reader who is shown an amnesia would look for what was forgotten.
void note_idle_amnesia(Report& report, Scenario scenario, const Outcome& outcome,
                       const Monitor& monitor) {
  bool had_amnesia = false;
  for (Fault& fault : scenario.execution.network.faults) {
    if (auto* crash = std::get_if<faults::Crash>(&fault))
      had_amnesia |= std::exchange(crash->amnesia, false);
  }
  if (!had_amnesia || outcome.is_endless()) return;
  const Protocol& protocol = *scenario.task.protocol;
  const Outcome plain = outcome_of(simulate(scenario, protocol, monitor), protocol.style());
  const bool needs_amnesia = plain.kind != outcome.kind || plain.reason != outcome.reason;
  report.set_flag("failure/needs_amnesia", needs_amnesia);
  if (!needs_amnesia)
    report.note("nothing need be forgotten: a plain crash at that moment does the same");
}

void replay_and_tell(Report& report, Settings scenario, const Outcome& outcome,
                     const std::shared_ptr<const Graph>& first_graph, const Monitor& monitor,
                     std::optional<Period> loop) {
  const Scenario request = read_scenario(scenario, first_graph, monitor);
  const Protocol& protocol = *request.task.protocol;
  const Outcome again = outcome_of(simulate(request, protocol, monitor), protocol.style());
  const bool replays = again.kind == outcome.kind && again.reason == outcome.reason;
  report.set_flag("replays", replays);
  if (!replays) warn_of_hidden_state(report, request);
  if (!again.failed()) return;
  if (loop) return report_story(report, tell_loop(request, *loop, monitor), *request.graph);
  if (const std::optional<Story> story = tell_story(request, again.is_endless(), monitor)) {
    report_story(report, *story, *request.graph);
  }
  note_idle_amnesia(report, request, again, monitor);
}

void save_failure(Report& report, std::optional<OutputFile>& file, const Settings& scenario,
                  const std::string& reason) {
  const std::string toml = to_portable_scenario(scenario);
  for (const bool is_second_try : {false, true}) {
    try {
      if (is_second_try) file.emplace(make_private_folder() + "failure.toml");
      if (!file) file.emplace(free_name());
      const std::string options = replay_options(scenario, file->path());
      file->write(fmt::format("# {}\n# locus run {}\n{}", printable_lines(reason, "# "),
                              printable(options), toml));
      file->commit();
      report.set_text("scenario", file->path());
      report.set_text("replay", "locus run " + options);
      report.line("replay", "locus run " + options);
      report.line("watch", "locus lab " + options);
      return;
    } catch (const Error& error) {
      report.note(error.what());
    }
  }
  report.set_text("scenario_text", toml);
  report.line("scenario", trim(toml));
}

}  // namespace

void report_found_failure(Report& report, std::optional<OutputFile>& file,
                          const SearchOrigin& origin, const Scenario& found, const Outcome& outcome,
                          const std::shared_ptr<const Graph>& first_graph, const Monitor& monitor,
                          std::optional<Period> loop) {
  const Settings scenario = write_scenario(found, origin.scenario, origin.options);
  try {
    replay_and_tell(report, scenario, outcome, first_graph, monitor, loop);
  } catch (const Error& error) {
    // The failure is worth saving without its story.
    report.note(fmt::format("the failure was not replayed to its end: {}", error.what()));
  }
  save_failure(report, file, scenario, outcome.reason);
}

}  // namespace locus
