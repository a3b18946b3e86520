#include <cstring>
#include <nlohmann/json.hpp>
#include <utility>

#include "locus/harness/commands/playground/page_calls.hpp"
#include "locus/harness/hosting/conversation.hpp"
#include "locus/harness/lab/print_log.hpp"
#include "locus/harness/output/report.hpp"
#include "locus/models/base/error.hpp"

namespace locus {

namespace embedded {
std::string_view python_package();
}  // namespace embedded

namespace {

/// A user's file in the one Python beside this engine. The other side is python/browser.py.
class PyodideHost final : public Host {
 public:
  /// The one that is being answered.
  static inline PyodideHost* asking = nullptr;

  PyodideHost(const UserCode& code, const char* role, TextEnds& log)
      : timeout_(code.timeout), monitor_(*code.monitor), log_(code.quiet ? nullptr : &log) {
    const Json orders{
        {"number", number_},          {"role", role},
        {"path", code.python_path()}, {"timeout", std::chrono::duration<double>(timeout_).count()},
        {"quiet", code.quiet},        {"drops_classes", code.drops_classes}};
    if (!page_start_python(json_line(orders).c_str())) throw Interrupted("Python is not loaded");
  }
  PyodideHost(const PyodideHost&) = delete;
  PyodideHost& operator=(const PyodideHost&) = delete;
  ~PyodideHost() override { page_end_python(number_); }

  std::string_view exchange(std::string_view request) override {
    // Python cannot be interrupted from here, so this is the time to look at a budget.
    if (++requests_ % 64 == 0) monitor_.check();
    asking = this;
    page_ask_python(number_, speaker(), request.data(), request.size());
    asking = nullptr;
    keep_printed();

    struct {
      std::uint32_t speaker;
      std::uint32_t timed_out;
    } vitals{};
    const auto answer = std::string_view(answer_).substr(0, answer_.size() - sizeof vitals);
    std::memcpy(&vitals, &answer_[answer.size()], sizeof vitals);
    speaker() = vitals.speaker;
    if (vitals.timed_out == 0) return unless_error(answer);
    try {
      unless_error(answer);
    } catch (const HostFailure& where) {
      throw with_traceback(silence_after(timeout_), where);
    }
    throw silence_after(timeout_);
  }

  char* answer_room(std::size_t size) {
    answer_.resize(size);
    return answer_.data();
  }

  char* print_room(std::size_t size) {
    keep_printed();
    printed_.resize(size);
    return printed_.data();
  }

 private:
  void keep_printed() {
    if (log_ != nullptr && !printed_.empty()) log_->add(printed_);
    printed_.clear();
  }

  static inline std::uint32_t count = 0;

  std::uint32_t number_ = count++;
  std::chrono::nanoseconds timeout_;
  const Monitor& monitor_;
  TextEnds* log_;
  unsigned requests_ = 0;
  std::string answer_;
  std::string printed_;
};

class PyodideLog final : public PrintLog {
 public:
  std::unique_ptr<Host> start(const UserCode& code, const char* role) const override {
    if (code.kind() != UserCode::Kind::python)
      throw InputError("the playground runs only Python; exec: needs the program locus");
    return std::make_unique<PyodideHost>(code, role, printed_);
  }
  std::string finish() override { return printed_.text(""); }

 private:
  mutable TextEnds printed_;
};

}  // namespace

std::unique_ptr<PrintLog> make_print_log() {
  return std::make_unique<PyodideLog>();
}

}  // namespace locus

const char* locus_python_package() {
  return locus::embedded::python_package().data();  // NOLINT: it is a whole literal.
}

char* locus_answer_room(std::size_t size) {
  return locus::PyodideHost::asking->answer_room(size);
}

char* locus_print_room(std::size_t size) {
  auto* const host = locus::PyodideHost::asking;
  return host != nullptr ? host->print_room(size) : nullptr;
}
