#include "locus/harness/options/settings.hpp"

#include <algorithm>

#include "locus/harness/options/units.hpp"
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

void Settings::inherit(const Settings& defaults) {
  entries_.insert(defaults.entries_.begin(), defaults.entries_.end());
  links.insert(links.begin(), defaults.links.begin(), defaults.links.end());
  faults.insert(faults.begin(), defaults.faults.begin(), defaults.faults.end());
}

std::vector<std::string> Settings::texts(std::string_view name) {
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
  if (!has(name)) throw InputError("{} is missing", label(name));
  return *text(name);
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
  for (const Settings& link : links) link.reject_unused();
  for (const Settings& fault : faults) fault.reject_unused();
}

}  // namespace locus
