#pragma once

#include <string>
#include <vector>

#include "locus/models/base/error.hpp"

namespace locus {

/// The whole program: runs the command that `arguments` name, and prints its report.
ExitStatus run_program(const std::vector<std::string>& arguments);

}  // namespace locus
