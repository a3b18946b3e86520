#pragma once

#include "locus/harness/checking/grading/marks.hpp"
#include "locus/harness/output/report.hpp"

namespace locus {

/// The table, then each failure with its reason and its replay line. Fails the report if any did.
void report_grades(Report& report, const std::vector<GradedCase>& cases,
                   const std::vector<GradedSubmission>& rows);

std::string grades_as_csv(const std::vector<GradedCase>& cases,
                          const std::vector<GradedSubmission>& rows);

}  // namespace locus
