#include "locus/harness/lab/lab_export.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "locus/harness/output/output_file.hpp"
#include "locus/harness/page/page.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace embedded {
/// A line of JSON for each run that a lesson asks for.
std::string_view lesson_runs();
}  // namespace embedded

namespace {

/// What the server would answer, once the run is over.
std::string news_of_lesson_run(std::string_view request, const LabRequestReader& read) {
  LabRun run(read(Json::parse(request)));
  Report report = run.execute();
  // Many lessons show a run that fails, but none shows one that could not be made.
  if (report.status() != ExitStatus::done && report.status() != ExitStatus::check_failed &&
      report.json().value("status", "") != name_of(RunStatus::blocked)) {
    throw Refusal("--export: a lesson's run could not be made: {}",
                  report.json().value("error", ""));
  }
  return run.news(0);
}

}  // namespace

void export_lessons(const std::string& folder, const LabRequestReader& read, Report& report,
                    Monitor& monitor) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw InputError("--export: cannot make {}: {}", in_quotes(folder), error.message());
  const std::string path = std::filesystem::path(folder) / "index.html";
  if (std::filesystem::exists(path, error) && !is_own_page(path)) {
    throw InputError("--export: {} exists, and is not Locus's own; name another folder",
                     in_quotes(path));
  }
  OutputFile page(path);

  const std::vector<std::string_view> requests = split(trim(embedded::lesson_runs()), '\n');
  std::vector<std::string> stored;
  stored.reserve(requests.size());
  for (const std::string_view request : requests) {
    if (monitor.cancelled()) throw Interrupted("interrupted");
    monitor.progress("runs", static_cast<double>(stored.size()),
                     static_cast<double>(requests.size()));
    stored.push_back(fmt::format("{}:{}", json_string(request), news_of_lesson_run(request, read)));
  }
  page.write(page_with(with_member(json_line(Json{{"kind", "lessons"}}), "stored",
                                   fmt::format("{{{}}}", fmt::join(stored, ",")))));
  page.commit();
  report.set_text("page", path);
  report.set_count("runs", stored.size());
  report.line("lessons",
              fmt::format("{}, with {}", printable(path), counted(stored.size(), "run")));
}

}  // namespace locus
