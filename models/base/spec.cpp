#include "locus/models/base/spec.hpp"

#include <algorithm>

#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

std::string key_of(std::string_view parameter) {
  return lower_case(trim(parameter.substr(0, parameter.find('='))));
}

}  // namespace

Spec::Spec(std::string_view text) : text_(trim(text)) {
  const std::size_t colon = text_.find(':');
  name_ = lower_case(trim(text_.substr(0, colon)));
  if (colon != std::string::npos) argument_ = trim(text_.substr(colon + 1));
}

void Spec::allow(const std::vector<std::string>& keys) const {
  if (argument_.empty()) return;
  if (keys.empty()) fail(fmt::format("{} takes no parameters", name_));
  std::vector<std::string> seen;
  for (const std::string_view parameter : split(argument_, ',')) {
    const std::string key = key_of(parameter);
    if (parameter.find('=') == std::string_view::npos) {
      fail(fmt::format("{} is not KEY=VALUE; the keys are {}", in_quotes(parameter),
                       join(keys, ", ")));
    }
    if (std::ranges::count(keys, key) == 0) {
      fail(fmt::format("unknown parameter {}; the keys are {}", in_quotes(key), join(keys, ", ")));
    }
    if (std::ranges::count(seen, key) > 0) fail(fmt::format("{} is given twice", key));
    seen.push_back(key);
  }
}

std::optional<std::string> Spec::find(std::string_view key) const {
  for (const std::string_view parameter : split(argument_, ',')) {
    const std::size_t equals = parameter.find('=');
    if (equals != std::string_view::npos && key_of(parameter) == key) {
      return std::string(trim(parameter.substr(equals + 1)));
    }
  }
  return std::nullopt;
}

std::string Spec::text(std::string_view key) const {
  const auto value = find(key);
  if (!value || value->empty()) fail(fmt::format("{}=... is missing", key));
  return *value;
}

double Spec::number(std::string_view key, std::optional<double> fallback) const {
  if (fallback && !find(key)) return *fallback;
  const auto value = to_number(text(key));
  if (!value) fail(fmt::format("{} must be a finite number", key));
  return *value;
}

std::uint64_t Spec::count(std::string_view key, std::optional<std::uint64_t> fallback) const {
  if (fallback && !find(key)) return *fallback;
  const auto value = to_count(text(key));
  if (!value) fail(fmt::format("{} must be a whole number, and not negative", key));
  return *value;
}

void Spec::fail(std::string_view cause) const {
  throw InputError("{}: {}", in_quotes(text_), cause);
}

}  // namespace locus
