#include "locus/harness/checking/grading/case_process.hpp"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "locus/harness/checking/grading/confined.hpp"
#include "locus/models/base/budget_clock.hpp"
#include "locus/models/base/text.hpp"

namespace locus {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CaseOrder, words, protocol, is_rehearsal, budget_ns, meter,
                                   python, hidden, folder, variables, readable, listable, writable)

// CBOR, since the name of a file need not be UTF-8.
std::string CaseOrder::text() const {
  std::string bytes;
  nlohmann::json::to_cbor(*this, bytes);
  return bytes;
}

std::optional<CaseOrder> CaseOrder::take() {
  const char* path = std::getenv(variable);
  if (path == nullptr) return std::nullopt;
  std::ifstream file(path, std::ios::binary);
  unsetenv(variable);
  return nlohmann::json::from_cbor(file).get<CaseOrder>();
}

std::unique_ptr<Host> TeacherHosting::start(const UserCode& code, const char* role) const {
  ChildOptions options = options_;
  if (const auto found = hidden_.find(code.name); found != hidden_.end()) {
    options.variables.push_back("LOCUS_HIDDEN_MODULES=" + join(found->second, "/"));
  }
  return start_child(code, role, options);
}

/// Notes the failures of the teacher's code, and of a program that never got as far as to answer.
class CaseHosting::WatchedHost final : public Host {
 public:
  WatchedHost(const CaseHosting& owner, std::unique_ptr<Host> host, const char* excuse,
              bool is_for_good)
      : owner_(owner), host_(std::move(host)), excuse_(excuse), is_for_good_(is_for_good) {}

  std::string_view exchange(std::string_view requests) override {
    try {
      const std::string_view answer = host_->exchange(requests);
      if (!is_for_good_) excuse_ = nullptr;
      return answer;
    } catch (const HostFailure& failure) {
      const std::scoped_lock lock(owner_.mutex_);
      const bool has_ended = std::string_view(failure.what()).starts_with("the program exited");
      if (excuse_ != nullptr && (is_for_good_ || has_ended))
        owner_.excuses_[std::string(split(failure.what(), '\n')[0])] = excuse_;
      throw;
    }
  }
  bool has_unread_text() const override { return host_->has_unread_text(); }
  std::atomic<std::uint32_t>& speaker() override { return host_->speaker(); }
  void dismiss() override { host_->dismiss(); }

 private:
  const CaseHosting& owner_;
  std::unique_ptr<Host> host_;
  const char* excuse_;
  bool is_for_good_;
};

CaseHosting::CaseHosting(CaseOrder order)
    : order_(std::move(order)),
      meter_(order_.meter),
      fence_(order_.readable, order_.listable, order_.writable),
      teacher_(order_.hidden, {.folder = std::filesystem::current_path(),
                               .python = order_.python,
                               .clock = [this] { return meter_.read().all; },
                               .on_start = [this](pid_t id) { meter_.excuse(id); }}) {
  const rlimit file_size{longest_confined_output, longest_confined_output};
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_FSIZE, &file_size);
  setrlimit(RLIMIT_CORE, &no_core);
  // Orphans then stay where their time is counted.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  if (UserCode{.name = order_.protocol}.is_hosted()) return;
  for (std::string& variable : order_.variables) putenv(variable.data());
  std::filesystem::current_path(order_.folder);
  if (!fence_.enter()) throw std::runtime_error("cannot confine the plug-in");
}

std::unique_ptr<Host> CaseHosting::start(const UserCode& code, const char* role) const {
  const bool is_checker = std::string_view(role) == "checker";
  if (is_checker || code.name != trim(order_.protocol)) {
    return std::make_unique<WatchedHost>(
        *this, teacher_.start(code, role),
        is_checker ? "the checker must give a verdict on any outputs" : "the adversary failed",
        true);
  }
  auto host = start_child(code, role,
                          {.variables = order_.variables,
                           .folder = order_.folder,
                           .restrict = [this] { return fence_.enter(); },
                           .python = order_.python,
                           .clock = [this] { return meter_.read().all; }});
  if (code.kind() != UserCode::Kind::exec) return host;
  return std::make_unique<WatchedHost>(*this, std::move(host),
                                       "it never started, perhaps for lack of a file", false);
}

void CaseHosting::start_budget() {
  // The meter lags, and has yet to show the last of the loading.
  loading_time_ = meter_.read().own + std::chrono::milliseconds(100);
  count_budgets_by([this] { return std::max(meter_.read().own, loading_time_); });
}

void CaseHosting::complete(Report& report, bool has_machine_failed) const {
  report.set_flag("over_budget", (meter_.read().own - loading_time_).count() > order_.budget_ns);
  if (report.status() == ExitStatus::done) return;
  if (has_machine_failed || report.status() == ExitStatus::interrupted)
    report.set_text("excused", "the machine may lack something");
  const std::scoped_lock lock(mutex_);
  for (const auto& [failure, excuse] : excuses_) {
    if (report.error().find(failure) != std::string::npos) report.set_text("excused", excuse);
  }
}

}  // namespace locus
