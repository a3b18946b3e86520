#pragma once

#include <memory>

#include "locus/harness/commands/readers/execution_reader.hpp"
#include "locus/harness/inference/sampling/changing_model.hpp"
#include "locus/harness/inference/sampling/sampling_options.hpp"
#include "locus/harness/output/report.hpp"

namespace locus {

/// `--protocol`, and those of `--epsilon`, `--iterations`, `--start`, `--max-rounds` and `--memory`
/// that matter to it. `--samples` is left to the command. The monitor ends a wait for a user's
/// sampler, and must outlive it.
SamplingOptions read_sampling_options(Settings& settings, const Instance& instance,
                                      const Monitor& monitor = no_monitor());

/// Prepares a command that samples, and holds all its work to `--budget`. The monitor must outlive
/// the job.
Job prepare_within_budget(Job (*prepare)(Settings&, Report&, Monitor&), Settings& settings,
                          Report& report, Monitor& monitor);

template <Job (*Prepare)(Settings&, Report&, Monitor&)>
Job within_budget(Settings& settings, Report& report, Monitor& monitor) {
  return prepare_within_budget(Prepare, settings, report, monitor);
}

/// read_execution for this sampler. It declines the options that the sampler cannot honour.
Execution read_sampling_execution(Settings& settings, const Instance& instance,
                                  const SamplingOptions& options);

/// For the commands whose samples can follow changes: read_sampling_options and
/// read_sampling_execution for the first sample. If the settings ask for changes, that is one of
/// the model that is returned, and `instance` becomes the last. Otherwise it returns null.
std::shared_ptr<const ChangingModel> read_sampling_with_changes(Settings& settings,
                                                                Instance& instance,
                                                                SamplingOptions& options,
                                                                Execution& execution,
                                                                Monitor& monitor);

}  // namespace locus
