#pragma once

#include <string>
#include <vector>

#include "locus/harness/options/settings.hpp"

namespace locus::maelstrom {

/// Turns Maelstrom's command line into ordinary options. As in Maelstrom, the words that are none
/// go to the nodes' program, and those are returned.
Settings take_words(std::vector<std::string>& words);

}  // namespace locus::maelstrom
