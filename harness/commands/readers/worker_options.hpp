#pragma once

#include "locus/harness/experiments/workers/workers.hpp"
#include "locus/harness/options/settings.hpp"
#include "locus/harness/output/report.hpp"

namespace locus {

/// `--workers` and `--tls`. Null without them.
std::shared_ptr<Workers> read_workers(Settings& settings);

/// The same, for workers that are to set up this very command for themselves. Call it last, when
/// all the input has been read. A local protocol is made without a look at the graph.
std::shared_ptr<Workers> read_briefed_workers(Settings& settings, bool protocol_is_local = false);

/// The job, which then reports who did how much of it, even if it fails. `workers` may be null.
Job with_work_report(const std::shared_ptr<Workers>& workers, Job job);

}  // namespace locus
