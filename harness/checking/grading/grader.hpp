#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "locus/models/base/monitor.hpp"

namespace locus {

struct GradedCase {
  std::string name;
  double points = 1;
  /// run, hunt or explore.
  std::string command;
  /// That command's options but for the protocol: a file of those that need one, and the others.
  std::string scenario;
  std::vector<std::string> words;
  bool bounds_depth = false;
  std::chrono::nanoseconds budget{};
  std::uint64_t memory = 0;
};

/// How one submission did in one case.
struct CaseMark {
  bool passed = false;
  std::string reason;
  /// A command line that shows the failure again.
  std::string replay;
};

struct GradedSubmission {
  std::string name;
  /// By case.
  std::vector<CaseMark> marks;
};

/// Gives each case of each submission a process of its own, `threads` at a time. The scenarios that
/// replay lines need go into a new folder here: failures, or the next free name.
std::vector<GradedSubmission> grade(const std::vector<GradedCase>& cases,
                                    const std::vector<std::string>& submissions, unsigned threads,
                                    Monitor& monitor);

}  // namespace locus
