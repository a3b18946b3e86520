#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace locus {

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// The whole text as a finite number, or nothing.
std::optional<double> to_number(std::string_view text);
/// The whole text as a non-negative integer, or nothing. Accepts the likes of 1e6.
std::optional<std::uint64_t> to_count(std::string_view text);

/// Users' text made safe for a terminal: control characters are escaped.
std::string printable(std::string_view text);
/// The same in quotes and cut to a readable length, for messages.
std::string in_quotes(std::string_view text);

/// Cut between two characters, and then with "...", if it has more bytes than that.
std::string shortened(std::string_view text, std::size_t length = 160);
/// As in "a, b and 5 more".
std::string join_first(std::vector<std::string> names, std::size_t most);

/// 1234567 as "1,234,567".
std::string with_commas(std::uint64_t number);
/// "1 round", "2,000 rounds". `plural` defaults to the singular with an s.
std::string counted(std::uint64_t number, std::string_view singular, std::string_view plural = "");

/// "; did you mean X?" if one of the names is close to `given`, else nothing.
std::string suggestion(std::string_view given, const std::vector<std::string>& names);

}  // namespace locus
