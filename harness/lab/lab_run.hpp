#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <map>
#include <mutex>

#include "locus/harness/page/page_content.hpp"
#include "locus/models/graph/limits.hpp"

namespace locus {

// What one run may take, so that a slip on the page costs the lecturer's machine little.
constexpr GraphLimits lab_graph_limits{250'000, 2'000'000};
constexpr std::chrono::seconds lab_longest_run{120};

struct LabRequest {
  /// Runs the command, given each uploaded file's path by its name. Returns its report, and the
  /// fields for PageContent::show_outcome.
  std::function<std::pair<Report, Json>(const std::map<std::string, std::string>& paths,
                                        PageContent&, Monitor&)>
      run;
  /// The content of each uploaded file, by its name.
  std::map<std::string, std::shared_ptr<const std::string>> files;
  /// Somebody is waiting, and is shown the start of a long run before its end.
  bool is_awaited = false;
};

/// Reads all but the files of what harness/web/lab/client.ts calls a Setup.
using LabRequestReader = std::function<LabRequest(const Json&)>;

/// A command that the page asked for. One thread executes it while another watches or cancels it.
class LabRun : public Monitor {
 public:
  explicit LabRun(LabRequest request) : request_(std::move(request)) {}

  /// Whatever goes wrong ends up on the page.
  Report execute();
  void cancel() { cancelled_ = true; }

  /// JSON of the progress, and of the page's parts from the `first` on.
  std::string news(std::size_t first) const;
  std::size_t part_count() const { return content_.part_count(); }

  void progress(std::string_view activity, double done, double total) override;
  bool cancelled() const override;

 private:
  LabRequest request_;
  PageContent content_;
  std::atomic<bool> cancelled_ = false;
  std::chrono::steady_clock::time_point deadline_ =
      std::chrono::steady_clock::now() + lab_longest_run;

  mutable std::mutex mutex_;
  std::string activity_;
  double share_done_ = 0;
};

}  // namespace locus
