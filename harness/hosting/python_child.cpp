#include "locus/harness/hosting/python_child.hpp"

#include <csignal>
#include <nlohmann/json.hpp>
#include <utility>

#include "locus/harness/hosting/conversation.hpp"
#include "locus/harness/hosting/debugger.hpp"
#include "locus/harness/hosting/line_child.hpp"
#include "locus/harness/hosting/vitals.hpp"
#include "locus/models/base/budget_clock.hpp"
#include "locus/models/base/text.hpp"

namespace locus {

namespace embedded {
std::string_view python_package();
}  // namespace embedded

namespace {

/// A request is a line with its size, and then its bytes. So is an answer, with = before the size,
/// news of a run, with +, and a request for its checker, with ?. The other side is
/// python/locus/host.py.
class PythonChild final : public LineChild {
 public:
  PythonChild(const Process::Launch& launch, const UserCode& code, const ChildOptions& options,
              std::unique_ptr<VitalsFile> file)
      : LineChild(launch, code, options),
        program_(launch.command[0]),
        machine_alarm_(code.machine_alarm),
        file_(std::move(file)),
        vitals_(file_->vitals()),
        // Code that is being graded could forge the engine's result.
        may_hold_engine_(!options.restrict && !options.clock),
        may_stay_awake_(!options.clock) {
    process_.offer(embedded::python_package());
    process_.offer("\n");
  }

  std::string_view exchange(std::string_view request) override {
    send(request);
    if (may_stay_awake_ && follower_ == nullptr) stay_awake();
    std::string_view answer;
    try {
      answer = read_answer();
    } catch (const HostFailure& silence) {
      if (silence.kind != HostFailure::Kind::silence) throw;
      return interrupt(silence);
    }
    return unless_error(answer);
  }
  bool has_unread_text() const override { return false; }
  std::atomic<std::uint32_t>& speaker() override { return vitals_.speaker; }

  bool may_hold_engine() const override { return may_hold_engine_; }
  std::string_view carry_out(std::string_view order, const RunFollower& follower) override {
    follower_ = &follower;
    vitals_.round = 0;
    vitals_.last_look = std::chrono::steady_clock::now();
    const std::string_view answer = exchange(order);
    follower_ = nullptr;
    return answer;
  }

 private:
  static constexpr std::size_t longest = std::size_t{1} << 30U;

  void send(std::string_view request) {
    if (request.size() > longest) throw HostFailure("the messages take over 1 GiB at once");
    process_.offer(std::to_string(request.size()) + '\n');
    process_.offer(request);
  }

  /// Waking a core takes longer than most turns do, so each side looks for a moment before it
  /// sleeps. That fails again and again where the two have only one core, and is then seldom tried.
  void stay_awake() {
    constexpr std::chrono::microseconds moment{100};
    constexpr unsigned most_misses = 3;
    constexpr unsigned pause = 200;
    const bool tries = misses_ < most_misses || misses_ % pause == 0;
    ++misses_;
    if (!tries || !process_.write_some()) return;
    const auto end = std::chrono::steady_clock::now() + moment;
    for (pollfd output = process_.awaited()[0]; poll(&output, 1, 0) == 0;) {
      if (std::chrono::steady_clock::now() > end) return;
    }
    misses_ = 0;
  }

  /// Each turn has the whole timeout, and the engine's own work has no limit.
  bool has_moved_on() override {
    if (follower_ != nullptr) {
      vitals_.last_look = std::chrono::steady_clock::now();
      follower_->monitor.check();
      if (const double round = vitals_.round; round > 0)
        follower_->monitor.progress("round", round, 0);
    }
    const std::pair<std::uint32_t, std::uint32_t> now(vitals_.speaker, vitals_.beats);
    return std::exchange(last_seen_, now) != now || now.second % 2 == 1;
  }

  std::string_view read_answer() {
    constexpr std::string_view too_old = "too old: ";
    while (true) {
      const std::string_view line = read_line();
      const bool is_news = follower_ != nullptr && (line.starts_with('+') || line.starts_with('?'));
      if (is_news || line.starts_with('=')) {
        const std::uint64_t size = to_count(line.substr(1)).value_or(longest + 1);
        if (size > longest) throw HostFailure("the answer takes over 1 GiB");
        if (!is_news) return read_bytes(size);
        if (line.starts_with('+')) {
          follower_->take_news(read_bytes(size));
        } else {
          send(excusing_pauses([&] { return follower_->ask_checker(read_bytes(size)); }));
        }
      } else if (line.starts_with(debugger_mark)) {
        process_.offer(excusing_pauses(
            [&] { return relay_debugger(line.substr(debugger_mark.size()), monitor_); }));
      } else if (line.starts_with(too_old)) {
        machine_alarm_.raise();
        throw Refusal(
            "Locus needs Python 3.10 or later, and {} is {}; name another with LOCUS_PYTHON",
            in_quotes(program_), printable(line.substr(too_old.size())));
      } else if (!line.empty()) {
        parse_answer(line);
        throw HostFailure(fmt::format("Python wrote {} unasked", in_quotes(line)));
      }
    }
  }

  /// Tells the child's budget of any time that the work spends at a debugger.
  template <class Work>
  std::string excusing_pauses(const Work& work) {
    const std::chrono::nanoseconds before = time_excused();
    std::string result = work();
    if (follower_ != nullptr) vitals_.excused += (time_excused() - before).count();
    return result;
  }

  /// Returns only if the child's engine has made the silence the result of its run.
  std::string_view interrupt(const HostFailure& silence) {
    vitals_.timed_out = true;
    kill(process_.id(), SIGINT);
    timeout_ = std::chrono::seconds(1);
    try {
      const std::string_view answer = unless_error(read_answer());
      if (follower_ != nullptr) return answer;
    } catch (const HostFailure& where) {
      throw with_traceback(silence, where);
    }
    throw HostFailure(silence);
  }

  std::string program_;
  MachineAlarm machine_alarm_;
  std::unique_ptr<VitalsFile> file_;
  Vitals& vitals_;
  bool may_hold_engine_;
  bool may_stay_awake_;
  unsigned misses_ = 0;
  /// Set during a run that the child carries out.
  const RunFollower* follower_ = nullptr;
  std::pair<std::uint32_t, std::uint32_t> last_seen_;
};

}  // namespace

std::unique_ptr<Host> start_python(Process::Launch launch, const UserCode& code,
                                   const ChildOptions& options) {
  auto file = std::make_unique<VitalsFile>();
  launch.shared = file->descriptor();
  return std::make_unique<PythonChild>(launch, code, options, std::move(file));
}

}  // namespace locus
