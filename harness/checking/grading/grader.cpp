#include "locus/harness/checking/grading/grader.hpp"

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <sstream>

#include "locus/harness/checking/grading/sitting.hpp"
#include "locus/harness/output/output_file.hpp"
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

/// Notices if the teacher's files change while they are in use.
class FileWatch {
 public:
  void add(const std::vector<std::string>& files) {
    for (const std::string& file : files) {
      if (!known_.contains(file))
        known_[file] = {std::filesystem::last_write_time(file),
                        std::filesystem::status(file).permissions(), hash_of(file)};
    }
  }

  /// Throws a Refusal if one has.
  void check() const {
    for (const auto& [file, was] : known_) {
      std::error_code error;
      // Landlock does not guard a file's mode.
      if (std::filesystem::status(file, error).permissions() != was.mode)
        std::filesystem::permissions(file, was.mode, error);
      if (std::filesystem::last_write_time(file, error) == was.written || hash_of(file) == was.hash)
        continue;
      throw Refusal("{} changed during the grading", in_quotes(file));
    }
  }

 private:
  struct State {
    std::filesystem::file_time_type written;
    std::filesystem::perms mode = std::filesystem::perms::none;
    std::size_t hash = 0;
  };

  static std::size_t hash_of(const std::string& file) {
    std::ostringstream bytes;
    bytes << std::ifstream(file, std::ios::binary).rdbuf();
    return std::hash<std::string_view>()(bytes.view());
  }

  std::map<std::string, State> known_;
};

/// Before any of them runs, so that none can change another.
std::vector<Submission> collect(const Roster& roster, const PrivateFolder& copies,
                                const Monitor& monitor) {
  std::vector<Submission> all;
  for (std::size_t row = 0; row < roster.size(); ++row) {
    monitor.check();
    Submission& it = all.emplace_back(roster.submission(row));
    try {
      if (it.objection.empty()) copy_under(copies.path(std::to_string(row)), it.files);
    } catch (const std::filesystem::filesystem_error& error) {
      it.objection = fmt::format("{} cannot be copied: {}", in_quotes(error.path1().string()),
                                 error.code().message());
    }
  }
  return all;
}

/// Shows that the case can be run under its limits and behind a fence, and how long it takes to
/// load.
std::chrono::nanoseconds rehearse(const Classroom& classroom, const GradedCase& it,
                                  const std::string& scenario, const Monitor& monitor) {
  const PrivateFolder folder;
  const std::string file = folder.write("stand_in.py", it.stand_in);
  const Submission stand_in{.protocol = file, .files = {file}};
  copy_under(folder.path("copies"), stand_in.files);
  return Sitting(classroom, it, scenario, stand_in, folder.path("copies")).rehearse(monitor);
}

}  // namespace

std::vector<GradedSubmission> grade(const std::vector<GradedCase>& cases,
                                    const Classroom& classroom, unsigned threads,
                                    Monitor& monitor) {
  FailureFolder folder;
  std::vector<std::string> files(cases.size());
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (cases[i].scenario.empty()) continue;
    files[i] = folder.path(fmt::format("case-{}.toml", i + 1));
    folder.draft(files[i], cases[i].scenario);
  }
  FileWatch watch;
  watch.add(classroom.teachers_files);
  for (const GradedCase& it : cases) watch.add(it.inputs);
  std::vector<std::chrono::nanoseconds> loading_times(cases.size());
  parallel_for(cases.size(), threads, [&](std::size_t i) {
    loading_times[i] = rehearse(classroom, cases[i], files[i], monitor);
  });
  const PrivateFolder copies;
  const std::vector<Submission> submissions = collect(classroom.roster, copies, monitor);
  std::vector<GradedSubmission> rows;
  rows.reserve(submissions.size());
  for (const Submission& it : submissions)
    rows.push_back({it.name, std::vector<CaseMark>(cases.size())});

  const auto mark = [&](std::size_t row, std::size_t i) -> CaseMark {
    const Submission& it = submissions[row];
    if (!it.objection.empty()) return {.is_graded = it.is_to_blame, .reason = it.objection};
    const std::string stem = std::filesystem::path(it.protocol).stem().string().substr(0, 60);
    const std::string found = folder.path(fmt::format("{}-{}-case-{}.toml", row + 1, stem, i + 1));
    try {
      watch.check();
      CaseMark given = Sitting(classroom, cases[i], files[i], it, copies.path(std::to_string(row)))
                           .mark(loading_times[i], found, monitor);
      watch.check();
      return given;
    } catch (const std::exception& error) {
      monitor.check();
      return {.is_graded = false, .reason = error.what()};
    }
  };
  const std::size_t total = rows.size() * cases.size();
  std::atomic<std::size_t> done = 0;
  parallel_for(total, threads, [&](std::size_t index) {
    const std::size_t row = index / cases.size();
    rows[row].marks[index % cases.size()] = mark(row, index % cases.size());
    monitor.progress("cases", static_cast<double>(++done), static_cast<double>(total));
  });
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const auto has_failed = [&](const GradedSubmission& row) { return !row.marks[i].passed; };
    if (std::ranges::any_of(rows, has_failed)) folder.keep(files[i]);
    if (std::ranges::all_of(rows, has_failed)) continue;
    for (GradedSubmission& row : rows) {
      CaseMark& it = row.marks[i];
      if (it.reason_if_checker_works.empty()) continue;
      it.is_graded = true;
      it.reason = it.reason_if_checker_works;
    }
  }
  return rows;
}

}  // namespace locus
