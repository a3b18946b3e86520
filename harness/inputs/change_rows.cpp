#include "locus/harness/inputs/change_rows.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <array>
#include <chrono>

#include "locus/harness/options/units.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/readers/scanning.hpp"

namespace locus {
namespace {

/// In a list of opposites, the word for up comes first.
template <std::size_t Size>
std::optional<bool> find_state(const std::array<std::string_view, Size>& opposites,
                               std::string_view cell) {
  const auto found = std::ranges::find(opposites, lower_case(cell));
  if (found == opposites.end()) return std::nullopt;
  return (found - opposites.begin()) % 2 == 0;
}

}  // namespace

bool ChangeRows::next() {
  if (!table_.next()) return false;
  input_.move_to(table_.offset());
  cells_.clear();
  joined_.clear();
  joined_column_.reset();
  for (const std::string_view cell : table_.cells()) {
    // The shortest date is 1/2/2024.
    const bool may_follow_date = !cells_.empty() && cells_.back().size() >= 8 &&
                                 (cell.find(':') != cell.npos || !joined_.empty());
    if (may_follow_date && !cell.empty()) {
      std::string both = fmt::format("{} {}", cells_.back(), cell);
      if (is_date(both)) {
        joined_column_ = joined_column_.value_or(cells_.size() - 1);
        cells_.back() = joined_.emplace_back(std::move(both));
        continue;
      }
    }
    cells_.push_back(cell);
  }
  return true;
}

std::optional<WrittenTime> ChangeRows::time_in(std::string_view cell,
                                               std::optional<DateOrder> order) const {
  using enum WrittenTime::Form;
  if (const auto value = table_.number(cell)) return WrittenTime{*value};
  if (std::ranges::none_of(cell, is_digit)) return std::nullopt;
  std::optional<Date> day = to_date(cell, order.value_or(DateOrder::day_first));
  if (!day && !order) day = to_date(cell, DateOrder::month_first);
  if (day) return WrittenTime{day->seconds, day->has_zone ? zoned_date : date};
  if (const auto clock = to_clock_time(cell)) return WrittenTime{*clock, with_unit};
  if (!is_digit(cell[0]) && cell[0] != '.') return std::nullopt;
  try {
    return WrittenTime{std::chrono::duration<double>(parse_duration(cell)).count(), with_unit};
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::optional<Change::Kind> change_kind(std::string_view cell) {
  using enum Change::Kind;
  if (cell.size() < 4 || is_digit(cell[0])) return std::nullopt;
  std::string word = lower_case(cell);
  std::ranges::replace(word, '_', '-');
  for (const auto kind : {add_edge, remove_edge, join, leave}) {
    if (word == name_of(kind)) return kind;
  }
  return std::nullopt;
}

std::optional<bool> state_in_word(std::string_view cell) {
  static constexpr auto words = std::to_array<std::string_view>(
      {"up", "down", "on", "off", "+", "-", "add", "remove", "added", "removed", "connect",
       "disconnect", "connected", "disconnected", "start", "end", "begin", "stop"});
  return find_state(words, cell);
}

std::optional<bool> state_in(std::string_view cell) {
  static constexpr auto values =
      std::to_array<std::string_view>({"1", "0", "+1", "-1", "true", "false", "yes", "no"});
  const std::optional<bool> state = state_in_word(cell);
  return state ? state : find_state(values, cell);
}

}  // namespace locus
