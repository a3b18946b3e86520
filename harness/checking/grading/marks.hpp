#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "locus/harness/output/report.hpp"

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

  /// Its command line. `scenario_file` is empty, or holds `scenario`.
  std::vector<std::string> words_for(const std::string& protocol,
                                     const std::string& scenario_file) const;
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

std::string over_budget(const GradedCase& it);
/// From the JSON of the case's command, and whether that ended with status 0. None for a failure
/// of the command's own.
std::optional<CaseMark> mark_unless_failed(const GradedCase& it, const Json& result, bool is_done);

}  // namespace locus
