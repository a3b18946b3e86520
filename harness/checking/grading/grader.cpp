#include "locus/harness/checking/grading/grader.hpp"

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>

#include "locus/harness/checking/grading/confined.hpp"
#include "locus/harness/hosting/process.hpp"
#include "locus/harness/options/units.hpp"
#include "locus/harness/output/output_file.hpp"
#include "locus/harness/output/safe_text.hpp"
#include "locus/models/base/parallel.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

/// A new folder, which goes again if nothing in it is worth keeping.
class FailureFolder {
 public:
  FailureFolder() {
    std::error_code error;
    for (int number = 2; !std::filesystem::create_directory(path_, error); ++number) {
      if (error && error != std::errc::file_exists) {
        path_ = make_private_folder();
        return;
      }
      path_ = fmt::format("failures-{}", number);
    }
  }
  FailureFolder(const FailureFolder&) = delete;
  FailureFolder& operator=(const FailureFolder&) = delete;
  ~FailureFolder() {
    std::error_code is_not_empty;
    for (const std::string& file : drafts_) std::filesystem::remove(file, is_not_empty);
    std::filesystem::remove(path_, is_not_empty);
  }

  std::string path(const std::string& name) const { return path_ / name; }
  /// A file that is removed at the end, unless it is kept.
  void draft(const std::string& file, std::string_view text) {
    OutputFile output(file);
    output.write(text);
    output.commit();
    drafts_.insert(file);
  }
  void keep(const std::string& file) { drafts_.erase(file); }

 private:
  std::filesystem::path path_ = "failures";
  std::set<std::string> drafts_;
};

std::string limit_passed(const ConfinedEnd& end, const GradedCase& it) {
  switch (end.kind) {
    case ConfinedEnd::Kind::out_of_time:
      return fmt::format("it was still running after {} (budget)", format_duration(it.budget));
    case ConfinedEnd::Kind::out_of_memory:
      return fmt::format("it took more than {} MiB (memory)", with_commas(it.memory >> 20U));
    case ConfinedEnd::Kind::too_much_output:
      return "its result is too long to read";
    case ConfinedEnd::Kind::signalled:
      return "it was killed by " + describe_signal(end.code);
    case ConfinedEnd::Kind::exited:
      break;
  }
  return fmt::format("it ended the run with status {}, and without a result", end.code);
}

/// A traceback ends with what matters, so the middle goes.
std::string within_reason(const std::string& text) {
  constexpr std::size_t half = 1000;
  if (text.size() <= 2 * half) return text;
  const auto start_of_character = [&](std::size_t place) {
    while (place > 0 && (static_cast<unsigned char>(text[place]) & 0xC0U) == 0x80U) --place;
    return place;
  };
  return text.substr(0, start_of_character(half)) + " ... " +
         text.substr(start_of_character(text.size() - half));
}

CaseMark mark_case(const GradedCase& it, std::vector<std::string> words,
                   const std::string& failure_file, const Monitor& monitor) {
  CaseMark mark{.replay = "locus"};
  for (const std::string& word : words) mark.replay += ' ' + shell_word(word);
  words.insert(words.end(), {"--json", "--threads", "1"});
  if (it.command != "run") words.insert(words.end(), {"--out", failure_file});
  // The command keeps to its budget by itself where it can, and then has more to say.
  const auto time = it.budget + std::chrono::seconds(3);
  const ConfinedEnd end = run_confined(std::move(words), {time, it.memory}, monitor);

  const auto result = nlohmann::json::parse(end.output, nullptr, false);
  if (end.kind != ConfinedEnd::Kind::exited || !result.is_object()) {
    mark.reason = limit_passed(end, it);
    return mark;
  }
  const auto says = [&](const char* key, const nlohmann::json& value) {
    return result.contains(key) && result[key] == value;
  };
  // A bound that the assignment itself sets is no failure of the submission.
  if (end.code == 0 || (it.bounds_depth && says("cut_short_by", "max-depth"))) {
    if (!says("judged", false)) return {.passed = true};
    mark.reason = "the checker had nothing to judge: no run that was tried ended with outputs";
    return mark;
  }
  mark.reason = within_reason(result.value("error", "it failed"));
  mark.replay = result.value("replay", mark.replay);
  return mark;
}

}  // namespace

std::vector<GradedSubmission> grade(const std::vector<GradedCase>& cases,
                                    const std::vector<std::string>& submissions, unsigned threads,
                                    Monitor& monitor) {
  FailureFolder folder;
  std::vector<std::string> files(cases.size());
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (cases[i].scenario.empty()) continue;
    files[i] = folder.path(fmt::format("case-{}.toml", i + 1));
    folder.draft(files[i], cases[i].scenario);
  }
  std::vector<GradedSubmission> rows;
  rows.reserve(submissions.size());
  for (const std::string& name : submissions)
    rows.push_back({name, std::vector<CaseMark>(cases.size())});

  const std::size_t total = rows.size() * cases.size();
  std::atomic<std::size_t> done = 0;
  parallel_for(total, threads, [&](std::size_t index) {
    const std::size_t row = index / cases.size();
    const std::size_t i = index % cases.size();
    std::vector<std::string> words{cases[i].command, "--protocol", submissions[row]};
    if (!files[i].empty()) words.insert(words.end(), {"--scenario", files[i]});
    words.insert(words.end(), cases[i].words.begin(), cases[i].words.end());
    const std::string stem = std::filesystem::path(submissions[row]).stem().string().substr(0, 60);
    const std::string found = folder.path(fmt::format("{}-{}-case-{}.toml", row + 1, stem, i + 1));
    rows[row].marks[i] = mark_case(cases[i], std::move(words), found, monitor);
    monitor.progress("cases", static_cast<double>(++done), static_cast<double>(total));
  });
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const auto has_failed = [&](const GradedSubmission& row) { return !row.marks[i].passed; };
    if (std::ranges::any_of(rows, has_failed)) folder.keep(files[i]);
  }
  return rows;
}

}  // namespace locus
