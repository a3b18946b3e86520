#pragma once

#include "locus/harness/hosting/idle_children.hpp"
#include "locus/protocols/interface/operations.hpp"

namespace locus {

/// Whether the history is linearizable for the class Specification of a Python checker's file.
std::optional<Contradiction> judge_by_specification(IdleChildren& children,
                                                    std::span<const Operation> history);

}  // namespace locus
