#include "locus/harness/options/settings.hpp"

#include <algorithm>
#include <random>
#include <utility>

#include "locus/harness/options/catalogue.hpp"
#include "locus/harness/options/units.hpp"
#include "locus/models/base/random.hpp"
#include "locus/models/base/text.hpp"

namespace locus {

Settings::Settings(std::initializer_list<std::pair<std::string, std::string>> options) {
  for (const auto& [name, value] : options) add(name, value);
}

void Settings::set(const std::string& name, std::string value, std::string origin) {
  erase(name);
  add(name, std::move(value), std::move(origin));
}

void Settings::add(const std::string& name, std::string value, std::string origin) {
  Entry& entry = entries_[name];
  entry.values.push_back(std::move(value));
  entry.origin = std::move(origin);
}

std::optional<std::string> Settings::yield_to(const Settings& winner) {
  std::optional<std::string> first;
  for (const auto& [name, entry] : winner.entries_) {
    const auto own = entries_.find(name);
    if (own == entries_.end()) continue;
    const OptionInfo* option = find_option(name);
    const bool is_keyed = option != nullptr && option->kind == ValueKind::repeated;
    std::set<std::string_view> keys;
    for (const std::string& value : entry.values) keys.insert(key_of_pair(name, value));
    const auto is_replaced = [&](const std::string& value) {
      return !is_keyed || keys.contains(key_of_pair(name, value));
    };
    if (std::erase_if(own->second.values, is_replaced) > 0 && !first) first = name;
    if (own->second.values.empty()) entries_.erase(own);
  }
  return first;
}

void Settings::inherit(const Settings& defaults) {
  Settings rest = defaults;
  rest.yield_to(*this);
  for (const auto& [name, entry] : rest.entries_) {
    const auto [own, is_new] = entries_.try_emplace(name, entry);
    std::vector<std::string>& values = own->second.values;
    if (!is_new) values.insert(values.begin(), entry.values.begin(), entry.values.end());
  }
  for (const auto& [kind, earlier] : defaults.tables_) {
    std::vector<Settings>& own = tables(kind);
    own.insert(own.begin(), earlier.begin(), earlier.end());
  }
}

const std::vector<Settings>& Settings::tables(std::string_view kind) const {
  static const std::vector<Settings> none;
  const auto found = tables_.find(kind);
  return found == tables_.end() ? none : found->second;
}

bool Settings::has_tables() const {
  return std::ranges::any_of(tables_, [](const auto& kind) { return !kind.second.empty(); });
}

Settings Settings::take_tables() {
  Settings taken;
  taken.tables_ = std::exchange(tables_, {});
  return taken;
}

std::vector<std::string> Settings::texts(std::string_view name) {
  asked_.emplace(name);
  const auto found = entries_.find(name);
  if (found == entries_.end()) return {};
  found->second.used = true;
  return found->second.values;
}

std::optional<std::string> Settings::text(std::string_view name) {
  std::vector<std::string> values = texts(name);
  if (values.empty()) return std::nullopt;
  if (values.size() > 1) fail(name, fmt::format("takes one value, not {}", values.size()));
  if (values[0].empty()) fail(name, "is empty");
  return std::move(values[0]);
}

std::string Settings::required_text(std::string_view name) {
  if (has(name)) return *text(name);
  // The options' names have been checked, but a table's keys are whatever its reader asks for.
  for (const std::string& key : table_origin.empty() ? std::vector<std::string>() : unused()) {
    const std::string advice = suggestion(key, {std::string(name)});
    if (!advice.empty())
      throw InputError("{} is missing beside {}{}", label(name), in_quotes(key), advice);
  }
  throw InputError("{} is missing", label(name));
}

bool Settings::flag(std::string_view name) {
  return choice(name, {"false", "true"}).value_or(0) == 1;
}

std::optional<std::uint64_t> Settings::count(std::string_view name, std::uint64_t least,
                                             std::uint64_t most) {
  return read(name, [&](const std::string& given) {
    const auto value = to_count(trim(given));
    if (value && *value >= least && *value <= most) return *value;
    throw InputError("{} is not a whole number from {} to {}", in_quotes(given), with_commas(least),
                     with_commas(most));
  });
}

std::optional<double> Settings::number(std::string_view name) {
  return read(name, [](const std::string& given) {
    if (const auto value = to_number(trim(given))) return *value;
    throw InputError("{} is not a number", in_quotes(given));
  });
}

std::optional<double> Settings::fraction(std::string_view name) {
  const auto value = number(name);
  if (value && (*value <= 0 || *value >= 1)) fail(name, "must be above 0 and below 1");
  return value;
}

std::optional<std::chrono::nanoseconds> Settings::duration(std::string_view name) {
  return read(name, parse_duration);
}

std::optional<std::uint64_t> Settings::size(std::string_view name) {
  return read(name, parse_size);
}

std::optional<std::size_t> Settings::choice(std::string_view name,
                                            const std::vector<std::string>& choices) {
  return read(name, [&](const std::string& given) {
    const auto found = std::ranges::find(choices, lower_case(trim(given)));
    if (found != choices.end()) return static_cast<std::size_t>(found - choices.begin());
    throw InputError("{} is not one of {}", in_quotes(given), join(choices, ", "));
  });
}

std::string Settings::label(std::string_view name) const {
  const auto found = entries_.find(name);
  const std::string& origin = found == entries_.end() ? table_origin : found->second.origin;
  return origin.empty() ? fmt::format("--{}", name) : fmt::format("{}: {}", origin, name);
}

void Settings::fail(std::string_view name, std::string_view cause) const {
  throw InputError("{}: {}", label(name), cause);
}

void Settings::fail_without_effect(std::string_view name, std::string_view reason) const {
  throw OptionWithoutEffect(std::string(name),
                            fmt::format("{}: has no effect {}", label(name), reason));
}

void Settings::decline(std::string_view name, std::string reason) {
  const auto found = entries_.find(name);
  if (found == entries_.end()) return;
  found->second.used = false;
  found->second.why_unused = std::move(reason);
}

std::vector<std::string> Settings::unused() const {
  std::vector<std::string> names;
  for (const auto& [name, entry] : entries_) {
    if (!entry.used) names.push_back(name);
  }
  return names;
}

void Settings::reject_unused() const {
  for (const auto& [name, entry] : entries_) {
    if (entry.used) continue;
    throw InputError("{} has no effect {}", label(name),
                     entry.why_unused.empty() ? "here" : entry.why_unused);
  }
  for (const auto& [kind, all] : tables_) {
    for (const Settings& table : all) table.reject_unused_keys(kind);
  }
}

void Settings::reject_unused_keys(std::string_view kind) const {
  for (const auto& [name, entry] : entries_) {
    if (entry.used) continue;
    std::string advice;
    if (!asked_.empty() && !asked_.contains(name)) {
      advice = find_option(name) != nullptr ? "; options go above the first table"
                                            : suggestion(name, {asked_.begin(), asked_.end()});
    }
    throw InputError(
        "{} has no effect {}{}", printable(label(name)),
        entry.why_unused.empty() ? fmt::format("in this [[{}]]", kind) : entry.why_unused, advice);
  }
}

std::uint64_t read_seed(Settings& settings) {
  if (!settings.has("seed")) {
    // Short enough to retype, and exact in a reader that takes every JSON number as a double.
    std::random_device entropy;
    settings.set("seed", std::to_string(join_words(entropy() & 0xffU, entropy())));
  }
  return *settings.count("seed");
}

}  // namespace locus
