#pragma once

#include <string>

#include "locus/harness/options/settings.hpp"

namespace locus {

/// The lab's page, with its menus. It opens at this run of the command, unless that has no options.
std::string lab_page(const std::string& command, const Settings& run);

}  // namespace locus
