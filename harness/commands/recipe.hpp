#pragma once

#include "locus/harness/options/settings.hpp"
#include "locus/harness/output/report.hpp"

namespace locus {

/// Whether a command line can say all of it, with no scenario.
bool fits_a_command_line(const Settings& settings);
/// The words for one value of an option on a command line.
std::vector<std::string> option_words(const std::string& name, const std::string& value);

/// For a page: the command, its options, and a command line and a scenario that give the same
/// result. `was_watched` is as in PageContent.
Json recipe_json(const std::string& command, Settings settings, bool was_watched);

}  // namespace locus
