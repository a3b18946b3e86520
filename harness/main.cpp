#include <algorithm>
#include <cerrno>

#include "locus/harness/commands/command_line.hpp"
#include "locus/harness/output/terminal.hpp"

namespace locus {
namespace {

/// Runs the command that `arguments` name, and prints its report.
ExitStatus run_program(const std::vector<std::string>& arguments) {
  CommandLine line;
  Report report = reported([&](Report&) { line = parse_command_line(arguments); });
  if (line.command != nullptr) {
    TerminalMonitor monitor;
    report = run_command(*line.command, line.settings, monitor);
    // A read that Ctrl-C cut short is no fault of the input's.
    if (monitor.cancelled() && report.status() == ExitStatus::bad_input) {
      report.fail(ExitStatus::interrupted, "interrupted");
    }
  }

  const auto json = line.settings.entries().find("json");
  const bool wants_json = json != line.settings.entries().end()
                              ? json->second.values[0] == "true"
                              : line.text.empty() && std::ranges::count(arguments, "--json") > 0;
  if (wants_json) {
    line.text = report.json_text() + '\n';
  } else if (report.status() != ExitStatus::bad_input) {
    line.text += report.summary();
  }
  if (std::fputs(line.text.c_str(), stdout) < 0 || std::fflush(stdout) != 0) {
    // A reader such as `head` has seen all that it wants, and needs no complaint.
    const bool has_left = errno == EPIPE;
    report.fail(ExitStatus::cannot_be_met,
                has_left ? report.error() : "cannot write to standard output");
  }
  if (!report.error().empty()) log_line("locus: " + report.error());
  return report.status();
}

}  // namespace
}  // namespace locus

int main(int argc, char** argv) {
  return static_cast<int>(locus::run_program({argv + 1, argv + argc}));
}
