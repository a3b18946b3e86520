#include "locus/harness/options/catalogue.hpp"

#include <algorithm>

#include "locus/harness/options/settings.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

/// A parameter's key holds no equals sign. The name of a vertex may, unless it is a number.
std::size_t sign_of_pair(std::string_view option, std::string_view pair) {
  const std::size_t first = pair.find('=');
  const bool is_first =
      option == "param" || (option == "input" && to_count(trim(pair.substr(0, first))));
  return is_first ? first : pair.rfind('=');
}

}  // namespace

const std::vector<OptionInfo>& option_catalogue() {
  static const std::vector<OptionInfo> all = [] {
    std::vector<OptionInfo> options;
    for (const OptionGroup& group : option_groups()) {
      for (const OptionInfo& option : group.options)
        options.emplace_back(option).heading = group.heading;
    }
    return options;
  }();
  return all;
}

const OptionInfo* find_option(std::string_view name) {
  const auto found = std::ranges::find(option_catalogue(), name, &OptionInfo::name);
  return found == option_catalogue().end() ? nullptr : &*found;
}

std::vector<std::string> option_names() {
  std::vector<std::string> names;
  for (const OptionInfo& option : option_catalogue()) names.emplace_back(option.name);
  return names;
}

bool TableKind::takes_list(std::string_view key) const {
  return std::ranges::count(list_keys, key) > 0;
}

std::vector<std::string> options_with(const Settings& settings, Trait traits) {
  std::vector<std::string> given;
  for (const OptionInfo& option : option_catalogue()) {
    if (option.has_any(traits) && settings.has(option.name)) given.emplace_back(option.name);
  }
  return given;
}

bool has_tables_with(const Settings& settings, Trait traits) {
  return std::ranges::any_of(table_kinds(), [&](const TableKind& kind) {
    return overlap(kind.traits, traits) && !settings.tables(kind.name).empty();
  });
}

bool asks_for_network(const Settings& settings) {
  constexpr Trait traits = Trait::needs_network | Trait::prefers_network;
  return !options_with(settings, traits).empty() || has_tables_with(settings, traits);
}

bool describes_run(std::string_view option) {
  const OptionInfo* info = find_option(option);
  return info == nullptr || info->describes_run();
}

std::string_view key_of_pair(std::string_view option, std::string_view pair) {
  return trim(pair.substr(0, sign_of_pair(option, pair)));
}

std::string_view value_of_pair(std::string_view option, std::string_view pair) {
  return pair.substr(sign_of_pair(option, pair) + 1);
}

bool names_code(std::string_view value) {
  const std::string name = lower_case(trim(value));
  return name.starts_with("exec:") || name.ends_with(".py") || name.ends_with(".so");
}

bool names_code(std::string_view option, std::string_view value) {
  const OptionInfo* info = find_option(option);
  return info != nullptr && info->kind == ValueKind::code && names_code(value);
}

std::optional<std::string> option_naming_code(const Settings& settings) {
  for (const auto& [name, entry] : settings.entries()) {
    for (const std::string& value : entry.values) {
      if (names_code(name, value)) return name;
    }
  }
  return std::nullopt;
}

}  // namespace locus
