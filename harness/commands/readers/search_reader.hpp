#pragma once

#include "locus/harness/checking/hunt/search_options.hpp"
#include "locus/harness/options/settings.hpp"

namespace locus {

/// Reads the group Searching. Without `--faults` they are the `usual` ones, and `byzantine` too if
/// there is `--lies` or `--adversary`.
SearchOptions read_search_options(Settings& settings, std::vector<std::string> usual = {});

}  // namespace locus
