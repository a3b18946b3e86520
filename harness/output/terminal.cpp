#include "locus/harness/output/terminal.hpp"

#include <unistd.h>

#include <fmt/core.h>
#include <algorithm>
#include <csignal>
#include <cstdio>

#include "locus/models/base/text.hpp"

namespace locus {
namespace {

using namespace std::chrono_literals;

std::atomic<bool> interrupted = false;
std::atomic<bool> progress_on_screen = false;

void erase_progress() {
  if (progress_on_screen.exchange(false)) std::fputs("\r\x1b[K", stderr);
}

/// A second signal kills at once, unless it comes with the first, as those of timeout(1) do: that
/// would leave no time to remove the drafts of files.
void on_signal(int signal) {
  static std::atomic<std::chrono::steady_clock::time_point> first;
  const auto now = std::chrono::steady_clock::now();
  auto earlier = std::chrono::steady_clock::time_point();
  interrupted = true;
  if (first.compare_exchange_strong(earlier, now) || now - earlier < 1s) return;
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

TerminalMonitor::TerminalMonitor()
    : shown_(isatty(STDERR_FILENO) != 0), next_draw_(std::chrono::steady_clock::now() + 300ms) {
  struct sigaction action{};
  // Without SA_RESTART, a read that waits for standard input ends too.
  action.sa_handler = on_signal;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
  // Under nohup it stays ignored.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) sigaction(SIGHUP, &action, nullptr);
  // A closed pipe or a limit on files' size then fails a write, and the drafts are removed.
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
}

TerminalMonitor::~TerminalMonitor() {
  erase_progress();
}

bool TerminalMonitor::cancelled() const {
  return interrupted.load(std::memory_order_relaxed);
}

void TerminalMonitor::progress(std::string_view activity, double done, double total) {
  if (!shown_) return;
  const auto now = std::chrono::steady_clock::now();
  auto due = next_draw_.load();
  if (now < due || !next_draw_.compare_exchange_strong(due, now + 100ms)) return;

  constexpr std::size_t bar_width = 20;
  std::string line = printable(activity);
  if (total > 0) {
    const double share = std::clamp(done / total, 0.0, 1.0);
    line = fmt::format("[{:<{}}] {:3.0f}% {}",
                       std::string(static_cast<std::size_t>(share * bar_width), '#'), bar_width,
                       100 * share, line);
  } else if (done > 0) {
    line += ' ' + with_commas(static_cast<std::uint64_t>(done));
  }
  progress_on_screen = true;
  // Wrapping is off meanwhile, since a wrapped line could not be drawn over.
  std::fputs(fmt::format("\r\x1b[?7l{}\x1b[K\x1b[?7h", line).c_str(), stderr);
}

void log_line(std::string_view text) {
  erase_progress();
  // In one call, so that the lines of several threads do not mix.
  const std::string line = std::string(text) + '\n';
  std::fwrite(line.data(), 1, line.size(), stderr);
}

}  // namespace locus
