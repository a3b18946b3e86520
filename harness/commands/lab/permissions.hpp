#pragma once

#include <map>
#include <string>

#include "locus/harness/commands/command.hpp"

namespace locus {

/// Whether the page may set this option at all.
bool page_may_set(std::string_view option);

/// The settings that a page asked for, with the name of each uploaded file replaced by its path.
/// Throws an InputError if they would write a file, or open one or run code that `granted`, the
/// lab's own command line, does not name under the same option.
Settings admit(const Settings& asked, const Command& command, const Settings& granted,
               const std::map<std::string, std::string>& upload_paths);

}  // namespace locus
