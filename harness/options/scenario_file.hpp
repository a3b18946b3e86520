#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "locus/harness/options/catalogue.hpp"
#include "locus/harness/options/settings.hpp"

namespace locus {

/// The version of the scenario format that this release writes, and the newest that it reads.
constexpr int scenario_version = 3;

/// A kind of table that only one command knows, such as [[plot]], and those of it that were found.
struct ExtraTables {
  std::string name;
  std::vector<std::string> keys;
  std::vector<Settings> found;
};

/// Reads a scenario's TOML. Any option may hold a list; `name` is for messages.
/// No file is looked at.
Settings parse_scenario(std::string_view toml, const std::string& name,
                        std::span<ExtraTables> extras = {});

/// Adds the scenario in a file, or in a trace's header, to `settings`, whose own options win.
/// Files that it names are looked for beside it first. It may not name code to run.
void inherit_scenario(Settings& settings, const std::string& path,
                      std::span<ExtraTables> extras = {});

/// Passes the file in each option that reads one, or in a model's parameter, through `rewrite`.
void rewrite_paths(Settings& settings,
                   const std::function<std::string(const std::string&)>& rewrite);

/// Throws if `protocol` or `check` names code, or `workers` a host to send the input to. Only the
/// command line may do either.
void reject_code(const Settings& scenario);

/// The scenario that gives the same run: all but the options that say where results go.
std::string to_scenario(const Settings& settings);

/// The same with absolute paths, so that it can be run from any folder.
std::string to_portable_scenario(const Settings& settings);

/// The version of the trace format that this release writes, and the newest that it reads.
constexpr int trace_version = 2;

/// The keys of a trace's header, without the braces around them.
std::string trace_header_fields(const std::string& scenario, const std::string& runtime);

/// The scenario in the file's header, if the file is a trace in either format.
std::optional<std::string> scenario_of_trace(const std::string& path);

}  // namespace locus
