#pragma once

#include <string>

#include "locus/harness/output/report.hpp"
#include "locus/models/exact/exact_count.hpp"

namespace locus {

void report_exact_count(Report& report, const ExactCount& count);

/// Z in scientific notation, also beyond the range of a double.
std::string z_text(double log_z, int digits = 9);

}  // namespace locus
