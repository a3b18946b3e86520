#pragma once

#include "locus/harness/hosting/library.hpp"
#include "locus/harness/runs/task.hpp"

namespace locus {

/// Throws an InputError unless the task's graph, problem and options suit this protocol.
void require_needs(const LibraryProtocol& protocol, const Settings& settings, const Task& task);

}  // namespace locus
