#include "locus/harness/options/scenario_file.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>
#include <utility>

#include "locus/harness/options/link_options.hpp"
#include "locus/harness/options/version.hpp"
#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/graph/lifts.hpp"
#include "locus/models/readers/text_file.hpp"

namespace locus {
namespace {

namespace fs = std::filesystem;

/// As it is looked up: TOML's users write one_way as often as one-way.
std::string key_name(const toml::key& key) {
  std::string name = lower_case(key.str());
  std::ranges::replace(name, '_', '-');
  return name;
}

class ScenarioReader {
 public:
  explicit ScenarioReader(const std::string& name) : name_(printable(name)) {}

  Settings read(const toml::table& document, std::vector<std::string> keys,
                std::span<ExtraTables> extras) const {
    for (const ExtraTables& extra : extras) keys.push_back(extra.name);
    for (const TableKind& kind : table_kinds()) keys.emplace_back(kind.name);
    keys.emplace_back("version");
    check_version(document);
    Settings settings;
    for (const auto& [key, node] : document) {
      const std::string name = known_key(key, keys);
      const auto extra = std::ranges::find(extras, name, &ExtraTables::name);
      if (extra != extras.end()) {
        extra->found = tables(name, node, &extra->keys);
      } else if (std::ranges::count(table_kinds(), name, &TableKind::name) > 0) {
        settings.tables(name) = tables(name, node, nullptr);
      } else if (name != "version") {
        store(settings, name, node);
      }
    }
    const int version = extras.empty() ? document["version"].value_or(0) : 0;
    if (version == 1) {
      keep_first_floor(settings);
      keep_first_lies(settings);
    }
    if (version == 1 || version == 2) {
      keep_second_network(settings);
      keep_second_messages(settings);
    }
    return settings;
  }

  std::string place(const toml::source_region& region) const {
    return fmt::format("{}:{}", name_, region.begin.line);
  }

 private:
  /// Traces and saved failures of version 1 were run with a floor that raised the mean delay.
  void keep_first_floor(Settings& settings) const {
    const auto has_jitter = [](const Settings& table) { return table.has("jitter"); };
    if (settings.has("floor")) return;
    if (has_jitter(settings) || std::ranges::any_of(settings.tables("link"), has_jitter)) {
      settings.set("floor", "raises-mean", name_);
    }
  }

  /// Their Byzantine vertices were never silent, and changed only numbers.
  void keep_first_lies(Settings& settings) const {
    for (Settings& fault : settings.tables("fault")) {
      const auto kind = fault.entries().find("kind");
      if (kind == fault.entries().end() || fault.has("lies")) continue;
      if (lower_case(kind->second.values[0]) == "byzantine") fault.set("lies", "numbers", name_);
    }
  }

  /// Up to version 2, no message followed a path, and a contact list had just three columns.
  void keep_second_network(Settings& settings) const {
    const auto keep = [&](const char* name, const char* value) {
      if (!settings.has(name)) settings.set(name, value, name_);
    };
    const bool has_own_links = settings.has("link-delay") || settings.has("link-rate") ||
                               settings.has("link-loss") ||
                               !std::as_const(settings).tables("link").empty();
    if (settings.has("reach") && has_own_links) keep("distant-links", "usual");
    if (settings.has("changes")) keep("contact-columns", "three");
  }

  /// And Python sent a named tuple as a tuple, and the likes of an IntEnum as their value.
  void keep_second_messages(Settings& settings) const {
    if (!settings.has("message-classes")) settings.set("message-classes", "dropped", name_);
  }

  void check_version(const toml::table& document) const {
    const toml::node* version = document.get("version");
    if (version == nullptr) return;
    const std::int64_t number = version->value_or<std::int64_t>(0);
    if (number >= 1 && number <= scenario_version) return;
    throw InputError("{}: version: this Locus reads scenarios up to version {}",
                     place(version->source()), scenario_version);
  }

  std::string known_key(const toml::key& key, const std::vector<std::string>& keys,
                        std::string_view table = "") const {
    std::string name = key_name(key);
    if (std::ranges::count(keys, name) > 0) return name;
    const bool misplaced = !table.empty() && find_option(name) != nullptr;
    throw InputError("{}: unknown key {}{}{}", place(key.source()), in_quotes(key.str()),
                     table.empty() ? "" : fmt::format(" in [[{}]]", table),
                     misplaced ? "; options go above the first table" : suggestion(name, keys));
  }

  /// Without `keys` it is left to the tables' reader to reject any.
  std::vector<Settings> tables(const std::string& name, const toml::node& node,
                               const std::vector<std::string>* keys) const {
    if (!node.is_array_of_tables()) {
      throw InputError("{0}: write each {1} under [[{1}]]", place(node.source()), name);
    }
    std::vector<Settings> all;
    for (const toml::node& table : *node.as_array()) {
      Settings& settings = all.emplace_back();
      settings.table_origin = place(table.source());
      for (const auto& [key, value] : *table.as_table()) {
        const auto kind = std::ranges::find(table_kinds(), name, &TableKind::name);
        const bool may_be_empty = kind != table_kinds().end() && kind->takes_list(key_name(key));
        // As in [[case.fault]].
        if (keys != nullptr &&
            std::ranges::count(table_kinds(), key_name(key), &TableKind::name) > 0) {
          const std::string inner = known_key(key, *keys, name);
          settings.tables(inner) = tables(inner, value, nullptr);
          continue;
        }
        if (may_be_empty && value.is_array() && value.as_array()->empty()) continue;
        store(settings, keys != nullptr ? known_key(key, *keys, name) : printable(key_name(key)),
              value);
      }
    }
    return all;
  }

  void store(Settings& settings, const std::string& name, const toml::node& node) const {
    const std::string origin = place(node.source());
    if (settings.has(name)) throw InputError("{}: {} is given twice", origin, name);
    if (const toml::array* list = node.as_array()) {
      if (list->empty()) throw InputError("{}: {}: the list is empty", origin, name);
      for (const toml::node& item : *list) settings.add(name, scalar(name, item), origin);
    } else {
      settings.add(name, scalar(name, node), origin);
    }
  }

  std::string scalar(const std::string& name, const toml::node& node) const {
    if (const auto* text = node.as_string()) return text->get();
    if (const auto* whole = node.as_integer()) return std::to_string(whole->get());
    if (const auto* real = node.as_floating_point()) return fmt::format("{}", real->get());
    if (const auto* truth = node.as_boolean()) return truth->get() ? "true" : "false";
    if (const auto* items = node.as_table(); items != nullptr && name == "where") {
      std::ostringstream text;
      text << toml::json_formatter(*items);
      if (const auto json = nlohmann::json::parse(text.str(), nullptr, false); json.is_object())
        return json.dump();
    }
    throw InputError("{}: {}: expected text in quotes or a number", place(node.source()), name);
  }

  std::string name_;
};

bool is_file(const fs::path& path) {
  std::error_code unreadable;
  return fs::is_regular_file(path, unreadable);
}

bool names_python(const Settings& settings, const char* option) {
  return settings.has(option) &&
         std::ranges::any_of(settings.entries().at(option).values, [](const std::string& name) {
           return lower_case(trim(name)).ends_with(".py");
         });
}

void write_entry(std::ostream& out, const std::string& name, const Settings::Entry& entry,
                 bool as_list) {
  const auto text = [](const toml::node& node) {
    return toml::toml_formatter(node, toml::format_flags::allow_unicode_strings);
  };
  if (name.empty() ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") != std::string::npos) {
    out << text(toml::value<std::string>(name));
  } else {
    out << name;
  }
  toml::array values;
  for (const std::string& value : entry.values) values.push_back(value);
  out << " = " << text(values.size() == 1 && !as_list ? values[0] : values) << '\n';
}

}  // namespace

Settings parse_scenario(std::string_view toml, const std::string& name,
                        std::span<ExtraTables> extras) {
  const ScenarioReader reader(name);
  std::vector<std::string> keys = option_names();
  std::erase(keys, "scenario");
  constexpr std::ptrdiff_t most_dots = 256;
  std::size_t number = 0;
  for (const std::string_view line : split(toml, '\n')) {
    // The parser limits the nesting of values, but not that of dotted keys.
    const std::string_view key = line.substr(0, line.find_first_of("=#"));
    ++number;
    if (std::ranges::count(key, '.') > most_dots) {
      throw InputError("{}:{}: the key is nested too deeply", name, number);
    }
  }
  try {
    return reader.read(toml::parse(toml, name), keys, extras);
  } catch (const toml::parse_error& error) {
    throw InputError("{}: {} (times, percentages and names go in quotes)",
                     reader.place(error.source()), printable(error.description()));
  }
}

void rewrite_paths(Settings& settings,
                   const std::function<std::string(const std::string&)>& rewrite) {
  const Settings given = settings;
  for (const auto& [name, entry] : given.entries()) {
    const OptionInfo* option = find_option(name);
    if (option == nullptr || option->kind != ValueKind::input) continue;
    settings.erase(name);
    for (const std::string& value : entry.values) {
      const bool in_parameter = name == "model" && value.find(':') != std::string::npos;
      std::size_t start = in_parameter ? value.find('=') + 1 : 0;
      if (const auto base = base_of_lift(value)) start = value.size() - base->size();
      const std::size_t end = name == "latencies" ? path_of_latencies(value).size() : value.size();
      settings.add(
          name,
          value.substr(0, start) + rewrite(value.substr(start, end - start)) + value.substr(end),
          entry.origin);
    }
  }
}

void reject_code(const Settings& scenario) {
  for (const std::string& name : options_with(scenario, Trait::command_line_only)) {
    scenario.fail(name, fmt::format("only the command line can set this; pass --{} there", name));
  }
  if (const auto name = option_naming_code(scenario)) {
    scenario.fail(
        *name, fmt::format("only the command line can name code to run; pass --{} there", *name));
  }
}

void inherit_scenario(Settings& settings, const std::string& path, std::span<ExtraTables> extras) {
  const std::optional<std::string> traced = scenario_of_trace(path);
  Settings scenario = parse_scenario(traced ? *traced : read_text(path), path, extras);
  const fs::path folder = fs::path(path).parent_path();
  const auto adopt = [&](Settings& options) {
    options.yield_to(settings);
    reject_code(options);
    rewrite_paths(options, [&](const std::string& file) {
      return is_file(folder / file) ? (folder / file).string() : file;
    });
  };
  adopt(scenario);
  // Only the command line tells whether Python sends the messages.
  if (!names_python(settings, "protocol") && !names_python(settings, "adversary"))
    scenario.erase("message-classes");
  for (ExtraTables& extra : extras) std::ranges::for_each(extra.found, adopt);
  settings.inherit(scenario);
}

std::string to_scenario(const Settings& settings) {
  std::ostringstream out;
  out << "version = " << scenario_version << '\n';
  for (const auto& [name, entry] : settings.entries()) {
    if (describes_run(name)) write_entry(out, name, entry, false);
  }
  for (const TableKind& kind : table_kinds()) {
    for (const Settings& table : settings.tables(kind.name)) {
      out << "\n[[" << kind.name << "]]\n";
      for (const auto& [key, entry] : table.entries())
        write_entry(out, key, entry, kind.takes_list(key));
    }
  }
  return out.str();
}

std::string to_portable_scenario(const Settings& settings) {
  Settings portable = settings;
  rewrite_paths(portable, [](const std::string& file) {
    return is_file(file) ? fs::absolute(file).lexically_normal().string() : file;
  });
  return to_scenario(portable);
}

using Json = nlohmann::ordered_json;

std::string trace_header_fields(const std::string& scenario, const std::string& runtime) {
  Json header{{"format", "locus-trace"},
              {"version", trace_version},
              {"locus", locus_version()},
              {"scenario", scenario}};
  if (!runtime.empty()) header["runtime"] = runtime;
  const std::string text = header.dump(-1, ' ', false, Json::error_handler_t::replace);
  return text.substr(1, text.size() - 2);
}

std::optional<std::string> scenario_of_trace(const std::string& path) {
  std::error_code unreadable;
  if (!std::filesystem::is_regular_file(path, unreadable)) return std::nullopt;
  std::ifstream file(path);
  std::string line;
  if (file.peek() != '{' || !std::getline(file, line)) return std::nullopt;

  // In the Chrome format the first line ends by opening the list of events.
  const Json header = Json::parse(trim(line).ends_with('[') ? line + "]}" : line, nullptr, false);
  if (!header.contains("format") || header["format"] != "locus-trace" ||
      !header.contains("scenario") || !header["scenario"].is_string()) {
    throw InputError("{}:1: this is neither TOML nor the header of a trace", printable(path));
  }
  if (!header.contains("version") || header["version"] > trace_version) {
    throw InputError("{}:1: this Locus reads traces up to version {}", printable(path),
                     trace_version);
  }
  return header["scenario"].get<std::string>();
}

}  // namespace locus
