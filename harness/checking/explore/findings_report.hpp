#pragma once

#include "locus/harness/checking/explore/explore.hpp"

namespace locus::exploring {

/// What is about to be tried.
void report_scope(Report& report, const Request& request);

/// How much was tried, and what it showed of the protocol.
void report_coverage(Report& report, const Request& request, const Findings& findings);

/// For a search that has no suspect: the outputs that it reached, and whether it was exhaustive.
void report_pass(Report& report, const Request& request, const Findings& findings);

}  // namespace locus::exploring
