#pragma once

#include <vector>

#include "locus/harness/checking/grading/classroom.hpp"
#include "locus/harness/checking/grading/marks.hpp"
#include "locus/models/base/monitor.hpp"

namespace locus {

/// Gives each case of each submission a process of its own, `threads` at a time. The scenarios that
/// replay lines need go into a new folder here: failures, or the next free name.
std::vector<GradedSubmission> grade(const std::vector<GradedCase>& cases,
                                    const Classroom& classroom, unsigned threads, Monitor& monitor);

}  // namespace locus
