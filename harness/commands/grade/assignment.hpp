#pragma once

#include <string>
#include <vector>

#include "locus/harness/checking/grading/marks.hpp"
#include "locus/harness/commands/command.hpp"

namespace locus {

/// Those options of `grade` that hold for every case.
Settings read_overrides(Settings& settings);

/// Reads an assignment, over which the options `given` win. Each case is prepared once with a
/// protocol that does nothing, so that a mistake in it is an InputError and costs nobody points.
std::vector<GradedCase> read_assignment(const std::string& path, Settings given, Monitor& monitor);

}  // namespace locus
