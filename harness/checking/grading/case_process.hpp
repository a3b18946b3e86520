#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "locus/harness/checking/grading/fence.hpp"
#include "locus/harness/checking/grading/meter.hpp"
#include "locus/harness/hosting/child_host.hpp"
#include "locus/harness/output/report.hpp"

namespace locus {

/// For each of the teacher's files, the modules beside it that are really submissions.
using HiddenModules = std::map<std::string, std::vector<std::string>>;

/// Starts the teacher's code so that no submission stands in for a module that it imports.
class TeacherHosting : public Hosting {
 public:
  explicit TeacherHosting(HiddenModules hidden, ChildOptions options = {})
      : hidden_(std::move(hidden)), options_(std::move(options)) {}

  std::unique_ptr<Host> start(const UserCode& code, const char* role) const override;

 private:
  HiddenModules hidden_;
  ChildOptions options_;
};

/// What `grade` tells the process that runs one case of one submission.
struct CaseOrder {
  /// The variable of the environment that names its file.
  static constexpr const char* variable = "LOCUS_CASE_ORDER";

  /// The command line, and its value of --protocol.
  std::vector<std::string> words;
  std::string protocol;
  /// It only loads the input and the code.
  bool is_rehearsal = false;
  std::int64_t budget_ns = 0;
  std::string meter;
  std::string python;
  HiddenModules hidden;
  /// Where the submission runs: its working folder, and NAME=VALUE for its environment.
  std::string folder;
  std::vector<std::string> variables;
  /// For its Fence.
  std::vector<std::string> readable;
  std::vector<std::string> listable;
  std::string writable;

  std::string text() const;
  /// None unless `grade` has started this process.
  static std::optional<CaseOrder> take();
};

/// Runs the submission behind a Fence, and the teacher's code outside it. A plug-in is part of this
/// process, which then goes behind the fence as a whole. Time is the Meter's.
class CaseHosting final : public Hosting {
 public:
  /// Before any thread starts.
  explicit CaseHosting(CaseOrder order);

  std::unique_ptr<Host> start(const UserCode& code, const char* role) const override;

  /// Once the input and the code are loaded.
  void start_budget();
  /// Adds `over_budget`, and `excused` if the failure is not known to be the submission's.
  void complete(Report& report, bool has_machine_failed) const;

 private:
  class WatchedHost;

  CaseOrder order_;
  Meter meter_;
  Fence fence_;
  TeacherHosting teacher_;
  std::chrono::nanoseconds loading_time_{};
  mutable std::mutex mutex_;
  /// The failures that are not the submission's, and why not.
  mutable std::map<std::string, std::string> excuses_;
};

}  // namespace locus
