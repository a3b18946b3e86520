#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "locus/actors/core/load.hpp"
#include "locus/actors/network/options.hpp"
#include "locus/harness/output/plot.hpp"
#include "locus/harness/output/report.hpp"

namespace locus {

/// What the options say of hosts and sites, if anything.
void report_hosts(Report& report, const NetworkOptions& network);

/// The key `hosts`, if any had work or a queue. `drops` are the packets that found one full.
void report_load(Report& report, const Load& load, std::uint64_t drops,
                 const std::function<std::string(Vertex)>& name_of_vertex);

void report_pace(Report& report, const Pace& pace);

/// None for queues that were always empty.
std::vector<Plot> queue_plots(const QueueSeries& series);

}  // namespace locus
