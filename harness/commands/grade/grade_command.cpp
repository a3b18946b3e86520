#include <filesystem>
#include <memory>

#include "locus/harness/checking/grading/grade_report.hpp"
#include "locus/harness/checking/grading/grader.hpp"
#include "locus/harness/commands/command.hpp"
#include "locus/harness/commands/command_line.hpp"
#include "locus/harness/commands/grade/assignment.hpp"
#include "locus/harness/commands/readers/execution_reader.hpp"
#include "locus/harness/inputs/output_settings.hpp"
#include "locus/harness/options/catalogue.hpp"
#include "locus/harness/options/scenario_file.hpp"
#include "locus/harness/output/output_file.hpp"
#include "locus/harness/output/terminal.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

struct GradeRequest {
  std::vector<GradedCase> cases;
  std::shared_ptr<const Classroom> classroom;
  unsigned threads = 1;
  OutputPath out;
  GradeFormat format = GradeFormat::csv;
};

GradeFormat format_of(const Settings& settings, const std::string& path, std::size_t submissions) {
  const std::string extension = extension_of(path);
  if (path.empty() || extension == ".csv") return GradeFormat::csv;
  if (extension == ".xml") return GradeFormat::junit;
  if (extension != ".json") settings.fail("out", "the file's name must end in .csv, .json or .xml");
  if (std::filesystem::path(path).filename() != "results.json") return GradeFormat::json;
  if (submissions > 1) {
    settings.fail("out",
                  fmt::format("results.json is Gradescope's, and holds one submission, not {}; "
                              "name the submission's folder, or for a class write grades.json",
                              with_commas(submissions)));
  }
  return GradeFormat::gradescope;
}

void execute_grade(const GradeRequest& request, Report& report, Monitor& monitor) {
  std::optional<OutputFile> file = open_if_wanted(request.out);
  const std::string shortfall = Fence::shortfall();
  if (!shortfall.empty()) log_line("locus: " + shortfall);
  const auto rows = grade(request.cases, *request.classroom, request.threads, monitor);
  report_grades(report, request.cases, rows);
  if (!shortfall.empty()) report.note(shortfall);
  if (!file) return;
  file->write(grades_as(request.format, request.cases, rows));
  file->commit();
}

/// In a process that `grade` has started for one case.
void execute_case(const CaseOrder& order, Report& report, Monitor& monitor) {
  CaseHosting hosting(order);
  CommandLine line = parse_command_line(order.words);
  Settings& settings = line.settings;
  settings.environment.hosting = &hosting;
  settings.environment.is_graded = true;
  report = reported([&](Report& result) {
    if (const auto scenario = settings.text("scenario")) inherit_scenario(settings, *scenario);
    const Job job = line.command->prepare(settings, result, monitor);
    settings.reject_unused();
    hosting.start_budget();
    if (!order.is_rehearsal) job(result, monitor);
  });
  hosting.complete(report,
                   report.has_machine_failed || settings.environment.machine_alarm.is_raised());
}

Job prepare_grade(Settings& settings, Report& /*report*/, Monitor& monitor) {
  if (auto order = CaseOrder::take()) return std::bind_front(execute_case, std::move(*order));
  const std::vector<std::string> files = settings.texts("files");
  if (files.size() < 2 || names_code(files[0])) {
    throw InputError(
        "name the assignment, then the submissions: locus grade mis.toml students/*.py");
  }
  GradeRequest request{.threads = read_threads(settings), .out = read_output(settings, "out")};
  const std::vector<std::string> submissions(files.begin() + 1, files.end());
  request.format = format_of(settings, request.out.path, submissions.size());
  for (const std::string& name : submissions) {
    std::error_code unreadable;
    if (name.starts_with("exec:") || std::filesystem::exists(name, unreadable)) continue;
    throw InputError("there is no submission {}", in_quotes(name));
  }
  Settings given = read_overrides(settings);
  std::vector<std::string> code;
  for (const auto& [name, entry] : given.entries()) {
    if (names_code(name, entry.values[0])) code.push_back(entry.values[0]);
  }
  std::vector<std::string> papers{files[0]};
  if (!request.out.path.empty()) papers.push_back(request.out.path);
  request.classroom = std::make_shared<Classroom>(submissions, code, papers, monitor);
  const TeacherHosting hosting(request.classroom->hidden);
  given.environment.hosting = &hosting;
  request.cases = read_assignment(files[0], std::move(given), monitor);
  return std::bind_front(execute_grade, std::move(request));
}

}  // namespace

Command grade_command() {
  return {.name = "grade",
          .summary = "give points to many submissions of one assignment",
          .options = {"check", "adversary", "seed", "Limits", "threads", "out"},
          .prepare = prepare_grade,
          .notes =
              "The first file is the assignment: a scenario with a [[case]] table for each case.\n"
              "The others are the submissions: files, folders or exec:COMMAND. Each gets 1min of\n"
              "processor time (--budget) and 1GiB (--memory) for each case.\n"
              "--out takes FILE.csv, FILE.json, JUnit's FILE.xml or Gradescope's results.json.\n\n"
              "Example:\n"
              "  locus grade flood.toml submissions/*.py --check flood --out grades.csv",
          .positional = "files",
          .repeatable = {"files"}};
}

}  // namespace locus
