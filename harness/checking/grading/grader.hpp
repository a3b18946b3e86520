#pragma once

#include "locus/harness/checking/grading/assignment.hpp"

namespace locus {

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
