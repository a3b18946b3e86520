#pragma once

#include "locus/harness/options/settings.hpp"
#include "locus/harness/runs/task.hpp"

namespace locus {

/// Throws an InputError unless the task's graph, problem and options are what its protocol has
/// declared that it needs.
void require_needs(const Settings& settings, const Task& task);

}  // namespace locus
