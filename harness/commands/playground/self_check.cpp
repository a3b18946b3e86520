#include <filesystem>
#include <nlohmann/json.hpp>

#include "locus/harness/checking/grading/grade_report.hpp"
#include "locus/harness/commands/command_line.hpp"
#include "locus/harness/commands/grade/assignment.hpp"
#include "locus/harness/commands/playground/typed_command.hpp"
#include "locus/harness/options/units.hpp"
#include "locus/harness/output/output_file.hpp"
#include "locus/models/base/text.hpp"

namespace locus {

// `grade` for a student's own file. It needs no fence, and has no meter.
namespace {

CaseMark mark_in_browser(const GradedCase& it, std::size_t number, const std::string& protocol,
                         Environment environment, Monitor& monitor) {
  const std::string scenario = it.scenario.empty() ? "" : fmt::format("case-{}.toml", number);
  if (!scenario.empty()) {
    OutputFile file(scenario);
    file.write(it.scenario);
    file.commit();
  }
  const std::vector<std::string> words = it.words_for(protocol, scenario);
  CommandLine line = parse_command_line(words);
  if (it.command != "run") line.settings.set("out", fmt::format("failure-case-{}.toml", number));
  environment.is_graded = true;
  environment.machine_alarm = {};
  line.settings.environment = environment;
  const auto start = std::chrono::steady_clock::now();
  const Report report = run_command(*line.command, line.settings, monitor);
  const bool is_late = std::chrono::steady_clock::now() - start >= it.budget;

  CaseMark mark = mark_unless_failed(it, report.json(), report.status() == ExitStatus::done)
                      .value_or(CaseMark{.reason = report.error(),
                                         .replay = report.json().value("replay", "")});
  if (mark.passed) {
    if (!scenario.empty()) std::filesystem::remove(scenario);
    return mark;
  }
  if (mark.replay.empty()) mark.replay = line_of(words);
  if (is_late && report.status() == ExitStatus::cannot_be_met) {
    mark.reason = fmt::format("it took more than {} here, and a browser is slower than the grader",
                              format_duration(it.budget));
  } else if (!report.has_machine_failed && !environment.machine_alarm.is_raised()) {
    return mark;
  }
  mark.is_graded = false;
  return mark;
}

Job prepare_self_check(Settings& settings, Report& /*report*/, Monitor& monitor) {
  const std::vector<std::string> files = settings.texts("files");
  if (files.size() != 2 || names_code(files[0]) || !names_code(files[1]))
    throw InputError("name the assignment, then your protocol: locus grade mis.toml mine.py");
  Settings given = read_overrides(settings);
  given.environment = settings.environment;
  return [cases = read_assignment(files[0], std::move(given), monitor), protocol = files[1],
          environment = settings.environment](Report& report, Monitor& watcher) {
    GradedSubmission row{.name = protocol};
    for (const GradedCase& it : cases)
      row.marks.push_back(
          mark_in_browser(it, row.marks.size() + 1, protocol, environment, watcher));
    report_grades(report, cases, {row});
  };
}

}  // namespace

Command synthesize_command();

std::vector<Command> system_commands() {
  return {synthesize_command(),
          {.name = "grade",
           .summary = "check a protocol against the cases of an assignment",
           .options = {"check", "adversary", "seed", "budget"},
           .prepare = prepare_self_check,
           .positional = "files",
           .repeatable = {"files"}}};
}

}  // namespace locus
