#pragma once

#include <string>
#include <vector>

#include "locus/harness/lab/lab_run.hpp"

namespace locus {

/// A command line that was typed in the playground. It may name any file, since only the page's
/// own are there. A run is shown as under `--report`, and so is the failure that a search finds.
LabRequest typed_command(std::vector<std::string> words);

/// As it would be typed.
std::string line_of(const std::vector<std::string>& words);

}  // namespace locus
