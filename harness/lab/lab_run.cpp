#include "locus/harness/lab/lab_run.hpp"

#include <filesystem>
#include <nlohmann/json.hpp>

#include "locus/harness/output/output_file.hpp"
#include "locus/harness/output/report.hpp"
#include "locus/harness/page/page.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

/// The uploaded files, in a private folder for as long as a run takes.
class UploadFolder {
 public:
  UploadFolder() = default;
  UploadFolder(const UploadFolder&) = delete;
  UploadFolder& operator=(const UploadFolder&) = delete;
  ~UploadFolder() {
    std::error_code ignored;
    if (!folder_.empty()) std::filesystem::remove_all(folder_, ignored);
  }

  /// Returns the file's path.
  std::string add(const std::string& name, const std::string& content) {
    if (folder_.empty()) folder_ = make_private_folder();
    OutputFile file(folder_ + name);
    file.write(content);
    file.commit();
    return file.path();
  }

  /// Ends in a slash, or is empty.
  const std::string& path() const { return folder_; }

 private:
  std::string folder_;
};

}  // namespace

Report LabRun::execute() {
  UploadFolder uploads;
  std::map<std::string, std::string> paths;
  if (request_.is_awaited) content_.show_previews();
  Json recipe = Json::object();
  Report report = reported([&](Report& result) {
    for (const auto& [name, content] : request_.files) paths[name] = uploads.add(name, *content);
    std::tie(result, recipe) = request_.run(paths, content_, *this);
  });
  if (report.status() == ExitStatus::interrupted && !cancelled_) {
    report.fail(ExitStatus::cannot_be_met,
                fmt::format("the lab stops a run after {} s; the command line has no such limit",
                            lab_longest_run.count()));
  }
  content_.show_outcome(std::move(recipe), report, uploads.path());
  return report;
}

std::string LabRun::news(std::size_t first) const {
  const std::lock_guard lock(mutex_);
  return with_member(json_line({{"activity", activity_}, {"share", share_done_}}), "parts",
                     content_.parts(first));
}

void LabRun::progress(std::string_view activity, double done, double total) {
  const std::lock_guard lock(mutex_);
  activity_ = activity;
  if (total <= 0 && done > 0) activity_ += ' ' + with_commas(static_cast<std::uint64_t>(done));
  share_done_ = total > 0 ? done / total : 0;
}

bool LabRun::cancelled() const {
  return cancelled_ || std::chrono::steady_clock::now() > deadline_;
}

}  // namespace locus
