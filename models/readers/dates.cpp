#include "locus/models/readers/dates.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <string>
#include <utility>

#include "locus/models/base/text.hpp"
#include "locus/models/readers/scanning.hpp"

namespace locus {
namespace {

bool take_mark(std::string_view& text, std::string_view marks) {
  if (text.empty() || marks.find(text[0]) == std::string_view::npos) return false;
  text.remove_prefix(1);
  return true;
}

/// -1 unless the text starts with so many digits.
int take_digits(std::string_view& text, std::size_t fewest, std::size_t most) {
  int value = 0;
  std::size_t count = 0;
  for (; count < most && count < text.size() && is_digit(text[count]); ++count)
    value = 10 * value + (text[count] - '0');
  text.remove_prefix(count);
  return count < fewest ? -1 : value;
}

std::optional<double> take_clock(std::string_view& text, bool needs_seconds) {
  const int hours = take_digits(text, 1, 6);
  const int minutes = take_mark(text, ":") ? take_digits(text, 2, 2) : -1;
  int seconds = needs_seconds ? -1 : 0;
  if (take_mark(text, ":")) seconds = take_digits(text, 2, 2);
  if (hours < 0 || minutes < 0 || minutes > 59 || seconds < 0 || seconds > 60) return std::nullopt;
  double time = 3600.0 * hours + 60 * minutes + seconds;
  if (!take_mark(text, ".,")) return time;
  double place = 1;
  for (const char digit : take_while(text, is_digit)) time += (digit - '0') * (place /= 10);
  return time;
}

/// From midnight in UTC.
std::optional<Date> time_of_day(std::string_view text) {
  constexpr double half_day = 12 * 3600;
  const std::optional<double> clock = take_clock(text, false);
  if (!clock || *clock > 2 * half_day) return std::nullopt;
  text = trim(text);
  if (text.empty()) return Date{*clock};
  const std::string word = lower_case(text);
  if (word == "z" || word == "utc" || word == "gmt") return Date{*clock, true};
  if (word == "am" || word == "pm") {
    if (*clock >= half_day + 3600) return std::nullopt;
    return Date{*clock - (*clock >= half_day ? half_day : 0) + (word == "pm" ? half_day : 0)};
  }
  const int sign = text[0] == '-' ? -1 : 1;
  const int hours = take_mark(text, "+-") ? take_digits(text, 2, 2) : -1;
  take_mark(text, ":");
  const int minutes = text.empty() ? 0 : take_digits(text, 2, 2);
  if (hours < 0 || minutes < 0 || !text.empty()) return std::nullopt;
  return Date{*clock - sign * (3600 * hours + 60 * minutes), true};
}

/// It is not ok() if there is none.
std::chrono::year_month_day take_day_in_digits(std::string_view& text, DateOrder order) {
  const std::size_t first_size = text.find_first_of("-/.");
  if (first_size > 4) return {};
  const std::string_view mark = text.substr(first_size, 1);
  const bool is_year_first = first_size == 4;
  std::array<int, 3> parts{};
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (i > 0 && !take_mark(text, mark)) return {};
    parts[i] = i == (is_year_first ? 0 : 2) ? take_digits(text, 4, 4) : take_digits(text, 1, 2);
    if (parts[i] < 0) return {};
  }
  if (!is_year_first) {
    std::swap(parts[0], parts[2]);
    // Nobody who writes points puts the month first.
    if (order == DateOrder::month_first && mark != ".") std::swap(parts[1], parts[2]);
  }
  return std::chrono::year(parts[0]) / parts[1] / parts[2];
}

/// As in "3 Jan 2024", "03-Jan-2024" or "January 3, 2024".
std::chrono::year_month_day take_day_in_words(std::string_view& text) {
  static constexpr auto months = std::to_array<std::string_view>(
      {"january", "february", "march", "april", "may", "june", "july", "august", "september",
       "october", "november", "december"});
  const auto skip_marks = [&] {
    take_while(text, [](char c) { return c == ' ' || c == '-' || c == ',' || c == '.'; });
  };
  int day = take_digits(text, 1, 2);
  skip_marks();
  const std::string word = lower_case(take_while(text, [](char c) { return c >= 'A'; }));
  const auto month = std::ranges::find_if(
      months, [&](std::string_view name) { return word.size() >= 3 && name.starts_with(word); });
  skip_marks();
  if (day < 0) day = take_digits(text, 1, 2);
  skip_marks();
  const int year = take_digits(text, 4, 4);
  if (month == months.end() || day < 0 || year < 0) return {};
  return std::chrono::year(year) / static_cast<int>(month - months.begin() + 1) / day;
}

}  // namespace

std::optional<Date> to_date(std::string_view text, DateOrder order) {
  std::string_view rest = text;
  std::chrono::year_month_day day = take_day_in_digits(rest, order);
  if (!day.ok()) day = take_day_in_words(rest = text);
  if (!day.ok()) return std::nullopt;
  std::optional<Date> date = Date{};
  if (!rest.empty()) date = take_mark(rest, "T ,") ? time_of_day(trim(rest)) : std::nullopt;
  if (date) date->seconds += 86400.0 * std::chrono::sys_days(day).time_since_epoch().count();
  return date;
}

bool is_date(std::string_view text) {
  return to_date(text, DateOrder::day_first) || to_date(text, DateOrder::month_first);
}

std::optional<double> to_clock_time(std::string_view text) {
  const std::optional<double> time = take_clock(text, true);
  return text.empty() ? time : std::nullopt;
}

}  // namespace locus
