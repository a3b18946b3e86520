#include "locus/harness/hosting/line_child.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <utility>

#include "locus/harness/hosting/conversation.hpp"
#include "locus/models/base/text.hpp"

namespace locus {

using namespace std::chrono_literals;

LineChild::LineChild(const Process::Launch& launch, const UserCode& code,
                     const ChildOptions& options)
    : process_(launch), timeout_(code.timeout), monitor_(*code.monitor), clock_(options.clock) {
  if (options.on_start) options.on_start(process_.id());
}

std::string_view LineChild::exchange(std::string_view requests) {
  process_.offer(requests);
  try {
    return read_line();
  } catch (const HostFailure& silence) {
    if (silence.kind != HostFailure::Kind::silence) throw;
    throw HostFailure(fmt::format("{}; does the program flush each line?", silence.what()));
  }
}

void LineChild::dismiss() {
  process_.close_input();
  pollfd watched{process_.awaited()[0].fd, 0, 0};
  poll(&watched, 1, 250);
}

std::string_view LineChild::read_line() {
  constexpr std::size_t longest_line = std::size_t{1} << 28U;
  std::size_t searched = read_;
  for (std::chrono::nanoseconds waited{};;) {
    if (const std::size_t end = incoming_.find('\n', searched); end != std::string::npos) {
      const std::size_t start = std::exchange(read_, end + 1);
      return std::string_view(incoming_).substr(start, end - start);
    }
    incoming_.erase(0, std::exchange(read_, 0));
    searched = incoming_.size();
    if (searched > longest_line) throw HostFailure("the program wrote a line of over 256 MiB");
    wait_for_text(waited);
  }
}

std::string_view LineChild::read_bytes(std::size_t count) {
  for (std::chrono::nanoseconds waited{}; incoming_.size() - read_ < count;) wait_for_text(waited);
  return std::string_view(incoming_).substr(std::exchange(read_, read_ + count), count);
}

void LineChild::wait_for_text(std::chrono::nanoseconds& waited) {
  constexpr std::chrono::milliseconds slice = 50ms;
  for (std::chrono::nanoseconds reading = clock_ ? clock_() : 0ns;;) {
    if (has_moved_on()) waited = {};
    if (waited >= timeout_) throw silence_after(timeout_);
    monitor_.check();

    process_.write_some();
    std::array<pollfd, 2> watched = process_.awaited();
    const auto start = std::chrono::steady_clock::now();
    const int ready = poll(watched.data(), watched.size(), static_cast<int>(slice.count()));
    if (clock_) {
      const std::chrono::nanoseconds before = std::exchange(reading, clock_());
      waited += reading - before;
    } else {
      // Time during which we were suspended is not the child's.
      waited += std::min<std::chrono::nanoseconds>(std::chrono::steady_clock::now() - start, slice);
    }
    if (ready == 0) throw_if(process_.ending());
    if (watched[0].revents == 0) continue;
    if (process_.read_some(incoming_)) return;
    throw_if(process_.await_ending());
    throw HostFailure("the program closed its standard output");
  }
}

void LineChild::throw_if(const std::optional<Process::Ending>& end) const {
  if (!end) return;
  // A shell reports its command's signal as 128 more.
  const int signal = end->by_signal ? end->code : end->code - 128;
  if (signal > 0 && signal < 32) {
    // SIGKILL is how the kernel takes memory back.
    throw HostFailure("the program was killed by " + describe_signal(signal),
                      signal == SIGKILL ? HostFailure::Kind::machine : HostFailure::Kind::mistake);
  }
  // These two are how the shell says that it could not run a command.
  if (end->code == 126 || end->code == 127) {
    throw HostFailure("the command was not found, or is not executable",
                      HostFailure::Kind::not_started);
  }
  const std::string_view rest = std::string_view(incoming_).substr(read_);
  throw HostFailure(
      fmt::format("the program exited with status {} instead of answering{}", end->code,
                  rest.empty() ? "" : ", after the unfinished line " + in_quotes(rest)));
}

}  // namespace locus
