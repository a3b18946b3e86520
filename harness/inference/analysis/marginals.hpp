#pragma once

#include <string>

#include "locus/harness/output/report.hpp"
#include "locus/models/gibbs/instance.hpp"
#include "locus/models/statistics/marginal_table.hpp"

namespace locus {

/// `variables`, `marginals`, `marginals_low` and `marginals_high`.
void report_marginals(Report& report, const Instance& instance, const MarginalTable& table);
/// A line for each variable, as far as that is fit to read.
std::string marginals_text(const Instance& instance, const MarginalTable& table);
/// A row for each value of each variable.
std::string marginals_csv(const Instance& instance, const MarginalTable& table);

}  // namespace locus
