#pragma once

#include <string>
#include <vector>

#include "locus/harness/checking/grading/marks.hpp"
#include "locus/harness/commands/command.hpp"

namespace locus {

/// Reads an assignment, over which the options `given` win. Each case is prepared once with a
/// protocol that does nothing, so that a mistake in it is an InputError and costs nobody points.
/// `has_only_conditions` if the checker judges by nothing but `eventually`.
std::vector<GradedCase> read_assignment(const std::string& path, Settings given,
                                        bool has_only_conditions, Monitor& monitor);

}  // namespace locus
