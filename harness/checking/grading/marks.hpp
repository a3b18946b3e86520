#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

namespace locus {

struct GradedCase {
  std::string name;
  double points = 1;
  /// run, hunt or explore.
  std::string command;
  /// That command's options but for the protocol: a file of those that need one, and the others.
  std::string scenario;
  std::vector<std::string> words;
  /// The files that the case names.
  std::vector<std::string> inputs;
  /// The source of a protocol that does nothing, and that fits the case.
  std::string stand_in;
  bool bounds_depth = false;
  /// Whether `until` ends its runs, and so the checker's conditions go unjudged.
  bool skips_conditions = false;
  std::chrono::nanoseconds budget{};
  std::uint64_t memory = 0;
};

/// How one submission did in one case.
struct CaseMark {
  bool passed = false;
  /// False after a failure that is not known to be the submission's. There are no points then, not
  /// even 0.
  bool is_graded = true;
  std::string reason;
  /// A command line that shows the failure again.
  std::string replay;
  /// For one that is not graded: set if it fails after all, should the checker pass another.
  std::string reason_if_checker_works;
};

struct GradedSubmission {
  std::string name;
  /// By case.
  std::vector<CaseMark> marks;
};

}  // namespace locus
