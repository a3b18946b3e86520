#pragma once

#include <memory>

#include "locus/harness/hosting/child_host.hpp"
#include "locus/harness/hosting/process.hpp"

namespace locus {

/// The launch runs python/boot.py.
std::unique_ptr<Host> start_python(Process::Launch launch, const UserCode& code,
                                   const ChildOptions& options);

}  // namespace locus
