#include "locus/harness/lab/print_log.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>
#include <cstdio>
#include <cstring>

#include "locus/harness/hosting/child_host.hpp"
#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

/// Of the start, and again of the end.
constexpr std::size_t kept_log_bytes = std::size_t{64} << 10U;

}  // namespace

PrintLog::PrintLog() {
  if (pipe2(pipe_.data(), O_CLOEXEC) != 0)
    throw Refusal("cannot make a pipe for the log: {}", std::strerror(errno));
  listener_ = std::jthread([this](const std::stop_token& stop) { listen(stop); });
}

PrintLog::~PrintLog() {
  finish();
  close(pipe_[0]);
}

std::unique_ptr<Host> PrintLog::start(const UserCode& code, const char* role) const {
  return start_child(code, role, {.log = fmt::format("/proc/{}/fd/{}", getpid(), pipe_[1])});
}

std::string PrintLog::finish() {
  if (listener_.joinable()) {
    close(pipe_[1]);
    listener_ = {};
  }
  if (dropped_ == 0) return head_ + tail_;
  // Neither end is to show half a line, unless that is all it has.
  const std::string_view head = std::string_view(head_).substr(0, head_.rfind('\n'));
  const std::size_t first_end = tail_.find('\n');
  const std::string_view tail =
      std::string_view(tail_).substr(first_end < tail_.size() - 1 ? first_end + 1 : 0);
  const std::size_t missing = dropped_ + head_.size() - head.size() + tail_.size() - tail.size();
  return fmt::format("{}\n… {} left out here; the terminal has them …\n{}", head,
                     counted(missing, "byte"), tail);
}

void PrintLog::listen(const std::stop_token& stop) {
  // As much as a pipe holds. So one more read gets the rest, though a process that the code has
  // left behind may keep the pipe open.
  std::string buffer(std::size_t{64} << 10U, '\0');
  for (bool is_last = false; !is_last;) {
    is_last = stop.stop_requested();
    pollfd watched{pipe_[0], POLLIN, 0};
    if (poll(&watched, 1, 50) <= 0) continue;
    const ssize_t count = read(pipe_[0], buffer.data(), buffer.size());
    if (count == 0) return;
    if (count > 0) keep(std::string_view(buffer).substr(0, count));
  }
}

void PrintLog::keep(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stderr);
  const std::string_view start = text.substr(0, kept_log_bytes - head_.size());
  head_ += start;
  tail_ += text.substr(start.size());
  if (tail_.size() <= kept_log_bytes) return;
  dropped_ += tail_.size() - kept_log_bytes;
  tail_.erase(0, tail_.size() - kept_log_bytes);
}

}  // namespace locus
