#pragma once

#include <cstdint>

#include "locus/harness/checking/grading/marks.hpp"
#include "locus/harness/output/report.hpp"

namespace locus {

/// The table, then each failure with its reason and its replay line. Fails the report if any did.
void report_grades(Report& report, const std::vector<GradedCase>& cases,
                   const std::vector<GradedSubmission>& rows);

/// `gradescope` is its results.json, which holds one submission.
enum class GradeFormat : std::uint8_t { csv, json, gradescope, junit };

std::string grades_as(GradeFormat format, const std::vector<GradedCase>& cases,
                      const std::vector<GradedSubmission>& rows);

}  // namespace locus
