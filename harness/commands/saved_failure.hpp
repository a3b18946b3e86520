#pragma once

#include "locus/harness/checking/hunt/outcome.hpp"
#include "locus/harness/commands/readers/scenario_writer.hpp"

namespace locus {

/// Where a search starts from, and where what it finds goes.
struct SearchOrigin {
  Settings options;
  /// What those read as.
  Scenario scenario;
  /// Without one, the failure gets the first free name here.
  OutputPath out;
};

/// Reports the story of a failure that a search found, and as `replays` whether its saved scenario
/// ends so too, with code that is loaded afresh. Writes that to `file`. Failing that it goes to a
/// temporary folder, or else into the report. `first_graph` is the network before any change.
void report_found_failure(Report& report, std::optional<OutputFile>& file,
                          const SearchOrigin& origin, const Scenario& found, const Outcome& outcome,
                          const std::shared_ptr<const Graph>& first_graph, const Monitor& monitor,
                          std::optional<Period> loop = {});

}  // namespace locus
