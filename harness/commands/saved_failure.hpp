#pragma once

#include <optional>
#include <string>

#include "locus/harness/options/settings.hpp"
#include "locus/harness/output/output_file.hpp"
#include "locus/harness/output/report.hpp"
#include "locus/harness/checking/hunt/outcome.hpp"
#include "locus/models/base/monitor.hpp"

namespace locus {

/// Reports the story of a failure that a search found, and as `replays` whether code that is loaded
/// afresh ends so too. Writes the scenario to `file`, or without one to the first free name here.
/// Failing that it goes to a temporary folder, or else into the report.
/// `first_graph` is the network before any change.
void report_found_failure(Report& report, std::optional<OutputFile>& file, const Settings& scenario,
                          const Outcome& outcome, const std::shared_ptr<const Graph>& first_graph,
                          const Monitor& monitor);

}  // namespace locus
