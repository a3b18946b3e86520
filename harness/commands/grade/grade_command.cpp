#include <filesystem>

#include "locus/harness/checking/grading/grade_report.hpp"
#include "locus/harness/commands/command.hpp"
#include "locus/harness/commands/grade/assignment.hpp"
#include "locus/harness/commands/readers/execution_reader.hpp"
#include "locus/harness/hosting/user_code.hpp"
#include "locus/harness/inputs/output_settings.hpp"
#include "locus/harness/options/catalogue.hpp"
#include "locus/harness/output/output_file.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

struct GradeRequest {
  std::vector<GradedCase> cases;
  std::vector<std::string> submissions;
  unsigned threads = 1;
  OutputPath out;
};

void execute_grade(const GradeRequest& request, Report& report, Monitor& monitor) {
  std::optional<OutputFile> file = open_if_wanted(request.out);
  const auto rows = grade(request.cases, request.submissions, request.threads, monitor);
  report_grades(report, request.cases, rows);
  if (!file) return;
  file->write(grades_as_csv(request.cases, rows));
  file->commit();
}

void require_a_judge(Settings& settings, const Monitor& monitor) {
  const std::optional<std::string> name = settings.text("check");
  if (!name || !names_code(*name)) return;
  const auto duties = UserCode{.name = *name, .monitor = &monitor}.load_checker()->duties();
  if (!duties.check && !duties.invariant) {
    settings.fail("check", "the file only measures, so every submission would pass");
  }
}

Job prepare_grade(Settings& settings, Report& /*report*/, Monitor& monitor) {
  const std::vector<std::string> files = settings.texts("files");
  if (files.size() < 2 || names_code(files[0])) {
    throw InputError(
        "name the assignment, then the submissions: locus grade mis.toml students/*.py");
  }
  GradeRequest request{.submissions = {files.begin() + 1, files.end()},
                       .threads = read_threads(settings),
                       .out = read_output(settings, "out", ".csv")};
  for (const std::string& name : request.submissions) {
    std::error_code unreadable;
    if (std::filesystem::is_directory(name, unreadable)) {
      throw InputError("{} is a folder; name the files in it, as in FOLDER/*.py", in_quotes(name));
    }
    if (name.starts_with("exec:") || std::filesystem::exists(name, unreadable)) continue;
    throw InputError("there is no submission {}", in_quotes(name));
  }
  if (settings.has("scenario")) {
    settings.fail("scenario", "the assignment holds the scenarios, and is named without an option");
  }
  Settings given;
  for (const char* name : {"check", "adversary", "seed", "budget", "memory"}) {
    if (const auto value = settings.text(name)) given.set(name, *value);
  }
  require_a_judge(settings, monitor);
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
              "The others are the submissions. Each gets 1min (--budget) and 1GiB (--memory)\n"
              "for each case.\n\n"
              "Example:\n"
              "  locus grade flood.toml submissions/*.py --check flood --out grades.csv",
          .positional = "files",
          .repeatable = {"files"}};
}

}  // namespace locus
