#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>
#include <array>
#include <cstdio>
#include <cstring>
#include <thread>

#include "locus/harness/hosting/child_host.hpp"
#include "locus/harness/lab/print_log.hpp"
#include "locus/models/base/error.hpp"

namespace locus {
namespace {

/// What the children print also goes on to our standard error.
class PipedLog final : public PrintLog {
 public:
  PipedLog() {
    if (pipe2(pipe_.data(), O_CLOEXEC) != 0)
      throw Refusal("cannot make a pipe for the log: {}", std::strerror(errno));
    listener_ = std::jthread([this](const std::stop_token& stop) { listen(stop); });
  }
  PipedLog(const PipedLog&) = delete;
  PipedLog& operator=(const PipedLog&) = delete;
  ~PipedLog() override {
    stop_listening();
    close(pipe_[0]);
  }

  std::unique_ptr<Host> start(const UserCode& code, const char* role) const override {
    return start_child(code, role, {.log = fmt::format("/proc/{}/fd/{}", getpid(), pipe_[1])});
  }

  std::string finish() override {
    stop_listening();
    return printed_.text(" here; the terminal has them");
  }

 private:
  void listen(const std::stop_token& stop) {
    // As much as a pipe holds. So one more read gets the rest, though a process that the code has
    // left behind may keep the pipe open.
    std::string buffer(std::size_t{64} << 10U, '\0');
    for (bool is_last = false; !is_last;) {
      is_last = stop.stop_requested();
      pollfd watched{pipe_[0], POLLIN, 0};
      if (poll(&watched, 1, 50) <= 0) continue;
      const ssize_t count = read(pipe_[0], buffer.data(), buffer.size());
      if (count == 0) return;
      if (count < 0) continue;
      std::fwrite(buffer.data(), 1, count, stderr);
      printed_.add(std::string_view(buffer).substr(0, count));
    }
  }

  void stop_listening() {
    if (!listener_.joinable()) return;
    close(pipe_[1]);
    listener_ = {};
  }

  std::array<int, 2> pipe_{};
  TextEnds printed_;
  std::jthread listener_;
};

}  // namespace

std::unique_ptr<PrintLog> make_print_log() {
  return std::make_unique<PipedLog>();
}

}  // namespace locus
