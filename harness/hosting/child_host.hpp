#pragma once

#include <sys/types.h>
#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "locus/harness/hosting/host.hpp"

namespace locus {

/// Where and how a child runs, for a Hosting that has wishes.
struct ChildOptions {
  /// These four are as in Process::Launch.
  std::vector<std::string> variables;
  std::string log;
  std::string folder;
  std::function<bool()> restrict;
  /// In the place of LOCUS_PYTHON.
  std::string python;
  /// In the place of real time, for the timeout. With it, neither side spends time on waiting.
  std::function<std::chrono::nanoseconds()> clock;
  /// Is told the child's process id.
  std::function<void(pid_t)> on_start;
};

std::unique_ptr<Host> start_child(const UserCode& code, const char* role,
                                  const ChildOptions& options);

}  // namespace locus
