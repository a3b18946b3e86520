#pragma once

#include <string>
#include <string_view>

#include "locus/harness/options/settings.hpp"

namespace locus {

/// The version of the scenario format that this release writes, and the newest that it reads.
constexpr int scenario_version = 1;

/// Reads a scenario's TOML. Any option may hold a list; `name` is for messages.
/// `other_keys` are accepted beside the options. No file is looked at.
Settings parse_scenario(std::string_view toml, const std::string& name,
                        const std::vector<std::string>& other_keys = {});

/// Adds the scenario in a file, or in a trace's header, to `settings`, whose own options win.
/// Files that it names are looked for beside it first. It may not name code to run.
void inherit_scenario(Settings& settings, const std::string& path,
                      const std::vector<std::string>& other_keys = {});

/// Throws if `protocol` or `check` names code, which only the command line may do.
void reject_code(const Settings& scenario);

/// False for an option that says only where results go, or which processors work.
bool describes_run(std::string_view option);

/// The scenario that gives the same run: all but the options that say where results go.
std::string to_scenario(const Settings& settings);

/// The same with absolute paths, so that it can be run from any folder.
std::string to_portable_scenario(const Settings& settings);

}  // namespace locus
