#pragma once

#include "locus/harness/checking/hunt/trial.hpp"

namespace locus {

/// Simplifies the trial, in place, for as long as the protocol still fails in the same way. No
/// single fault or option can then be left out. If it is interrupted, the trial still fails.
void shrink(const TrialRunner& runner, FailedTrial& failure, Monitor& monitor);

}  // namespace locus
