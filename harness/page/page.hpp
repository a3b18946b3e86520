#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace locus {

/// The whole page as one HTML file. `data` is the JSON that harness/web/base/data.ts calls
/// PageData.
std::string page_with(std::string_view data);

/// `null` unless it is finite.
std::string json_number(std::optional<double> number);

/// A JSON list of what `json_of` makes of each item.
template <class Items, class JsonOf>
std::string json_list(const Items& items, const JsonOf& json_of) {
  std::string list = "[";
  for (const auto& item : items) {
    if (list.size() > 1) list += ',';
    list += json_of(item);
  }
  return list + ']';
}

}  // namespace locus
