#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace locus {

class Settings;

/// What an option's value is, as far as parsing and scenarios need to know.
enum class ValueKind : std::uint8_t {
  plain,
  flag,
  repeated,
  /// May name a file to read. A scenario's own folder is searched first.
  input,
  /// A built-in's name, or a user's code, which only the command line may name.
  code,
  /// Names a file to write.
  output,
};

/// What the rest of the program must know of an option. Join several with `|`.
enum class Trait : std::uint8_t {
  none = 0,
  /// Only an engine with a network can honour it.
  needs_network = 1,
  /// It makes `simulated` the default engine, but lockstep honours it too.
  prefers_network = 2,
  /// It is no part of a run's description, so no trace, sweep row, worker or page gets it.
  /// Outputs and options of the command line only are so in any case.
  beside_run = 4,
  /// It reaches other machines, so a scenario may not set it.
  command_line_only = 8,
  /// It limits what a run may take of the machine, so the lab's page may not set it.
  protects_machine = 16,
  /// It is there for stored files to replay, so only a scenario may set it.
  file_only = 32,
  /// It steers a search, and is no part of a run that the search finds.
  steers_search = 64,
};

constexpr Trait operator|(Trait left, Trait right) {
  return static_cast<Trait>(static_cast<unsigned>(left) | static_cast<unsigned>(right));
}

/// Whether the two have a trait in common.
constexpr bool overlap(Trait left, Trait right) {
  return (static_cast<unsigned>(left) & static_cast<unsigned>(right)) != 0;
}

/// What an output holds. A scenario may replace a file only with another of the same kind.
enum class OutputKind : std::uint8_t { none, result, page, metrics, trace, series };

struct OptionInfo {
  std::string_view name;
  std::string_view placeholder;
  std::string_view help;
  ValueKind kind = ValueKind::plain;
  Trait traits = Trait::none;
  OutputKind holds = OutputKind::none;
  /// Filled in from its group. Commands list their options by it, and nothing else depends on it.
  std::string_view heading;

  bool has_any(Trait wanted) const { return overlap(traits, wanted); }
  bool describes_run() const {
    return kind != ValueKind::output && !has_any(Trait::beside_run | Trait::command_line_only);
  }
};

/// The options under one heading of the help.
struct OptionGroup {
  std::string_view heading;
  std::vector<OptionInfo> options;
};

/// A kind of table in a scenario, such as [[fault]]. Its keys are whichever its reader asks for.
struct TableKind {
  std::string_view name;
  Trait traits = Trait::none;
  /// The keys whose one value is a list. Any other list is an axis of a sweep.
  std::vector<std::string_view> list_keys;

  bool takes_list(std::string_view key) const;
};

std::vector<OptionGroup> option_groups();
/// Every option of every command, in the order of the help and of a sweep's axes.
const std::vector<OptionInfo>& option_catalogue();
const OptionInfo* find_option(std::string_view name);
std::vector<std::string> option_names();

/// In the order in which scenarios are written.
const std::vector<TableKind>& table_kinds();

/// The options in `settings` that have any of these traits.
std::vector<std::string> options_with(const Settings& settings, Trait traits);
/// Whether `settings` has a table of a kind with any of them.
bool has_tables_with(const Settings& settings, Trait traits);
/// Whether any option or table in `settings` needs or prefers a network.
bool asks_for_network(const Settings& settings);

/// False for an option that says only where results go, or which processors work.
bool describes_run(std::string_view option);

/// The two sides of a repeated option's KEY=VALUE.
std::string_view key_of_pair(std::string_view option, std::string_view pair);
std::string_view value_of_pair(std::string_view option, std::string_view pair);

/// Whether a value of `protocol` or `check` is a user's code rather than a built-in's name.
bool names_code(std::string_view value);
/// The same for any option.
bool names_code(std::string_view option, std::string_view value);
/// The first option in `settings` that names a user's code.
std::optional<std::string> option_naming_code(const Settings& settings);

}  // namespace locus
