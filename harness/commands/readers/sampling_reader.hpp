#pragma once

#include "locus/harness/commands/readers/execution_reader.hpp"
#include "locus/harness/inference/sampling/sampling_options.hpp"

namespace locus {

/// `--protocol`, and those of `--epsilon`, `--iterations`, `--start`, `--max-rounds` and `--memory`
/// that matter to it. `--samples` is left to the command. The monitor ends a wait for a user's
/// sampler, and must outlive it.
SamplingOptions read_sampling_options(Settings& settings, const Instance& instance,
                                      const Monitor& monitor = no_monitor());

/// read_execution for this sampler. It declines the options that the sampler cannot honour.
Execution read_sampling_execution(Settings& settings, const Instance& instance,
                                  const SamplingOptions& options);

}  // namespace locus
