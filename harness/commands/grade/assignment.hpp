#pragma once

#include <string>
#include <vector>

#include "locus/harness/checking/grading/marks.hpp"
#include "locus/harness/commands/command.hpp"

namespace locus {

/// What the checker has: `check` or `invariant`, `eventually`, or both.
enum class JudgedBy : std::uint8_t { safety, conditions, both };

/// Reads an assignment, over which the options `given` win. Each case is prepared once with a
/// protocol that does nothing, so that a mistake in it is an InputError and costs nobody points.
std::vector<GradedCase> read_assignment(const std::string& path, Settings given, JudgedBy judged_by,
                                        Monitor& monitor);

}  // namespace locus
