#include "locus/harness/hosting/debugger.hpp"

#include <poll.h>
#include <unistd.h>
#include <iostream>
#include <mutex>
#include <nlohmann/json.hpp>
#include <utility>

#include "locus/harness/hosting/host.hpp"
#include "locus/harness/output/report.hpp"
#include "locus/models/base/budget_clock.hpp"

namespace locus {
namespace {

/// With its newline, or nothing at the end of the input.
std::string read_typed_line(const Monitor& monitor) {
  auto since = std::chrono::steady_clock::now();
  for (pollfd input{STDIN_FILENO, POLLIN, 0}; input.revents == 0;) {
    poll(&input, 1, 50);
    // Bit by bit, since the monitor and other threads look at their budgets meanwhile.
    const auto now = std::chrono::steady_clock::now();
    excuse_from_budgets(now - std::exchange(since, now));
    monitor.check();
  }
  // A terminal hands over a line at a time, of at most so many bytes.
  std::string line(4096, '\0');
  line.resize(std::max<ssize_t>(0, read(STDIN_FILENO, line.data(), line.size())));
  return line;
}

}  // namespace

bool has_terminal() {
  return isatty(STDIN_FILENO) == 1 && isatty(STDERR_FILENO) == 1;
}

std::string debugger_variable(const UserCode& code) {
  nlohmann::json orders{
      {"quiet", code.quiet}, {"terminal", has_terminal()}, {"exceptions", code.debugs}};
  if (code.debugged_turn) orders["turn"] = *code.debugged_turn;
  return "LOCUS_DEBUGGER=" + orders.dump();
}

std::string relay_debugger(std::string_view said, const Monitor& monitor) {
  const auto text = nlohmann::json::parse(said, nullptr, false);
  if (!has_terminal() || !text.is_string())
    throw HostFailure("Python wrote for a debugger unasked");
  static std::mutex terminal;
  const std::scoped_lock lock(terminal);
  std::cerr << text.get<std::string>() << std::flush;
  return json_string(read_typed_line(monitor)) + '\n';
}

}  // namespace locus
