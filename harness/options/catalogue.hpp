#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace locus {

/// What an option's value is, as far as parsing and scenarios need to know.
enum class ValueKind : std::uint8_t {
  plain,
  flag,
  repeated,
  /// May name a file to read. A scenario's own folder is searched first.
  input,
  /// Names a file to write.
  output,
};

struct OptionInfo {
  std::string_view name;
  std::string_view placeholder;
  std::string_view group;
  std::string_view help;
  ValueKind kind = ValueKind::plain;
};

/// Every option of every command, in the order of the help.
const std::vector<OptionInfo>& option_catalogue();
const OptionInfo* find_option(std::string_view name);
std::vector<std::string> option_names();

/// Whether a value of `protocol` or `check` is a user's code rather than a built-in's name.
bool names_code(std::string_view value);

}  // namespace locus
