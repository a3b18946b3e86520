#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace locus {

/// How to read 01/02/2024.
enum class DateOrder : std::uint8_t { day_first, month_first };

struct Date {
  /// Since 1970. A date without a zone is taken for UTC.
  double seconds = 0;
  bool has_zone = false;
};

/// Such as 2024-01-31, 31.01.2024, 1/31/2024 or 31 Jan 2024, perhaps with a time of day and a zone,
/// as in "2024-01-31T08:15:00.5+01:00" or "1/31/2024 8:15 PM".
std::optional<Date> to_date(std::string_view text, DateOrder order);
/// In either order.
bool is_date(std::string_view text);
/// H:MM:SS in seconds, with any number of hours.
std::optional<double> to_clock_time(std::string_view text);

}  // namespace locus
