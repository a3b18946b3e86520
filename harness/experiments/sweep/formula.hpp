#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace locus {

/// What a plot shows on an axis: a column, or arithmetic on some, as in `rounds / (n log n)`.
struct Formula {
  /// The number in a column, or NaN.
  using Row = std::function<double(std::size_t column)>;

  /// With the brackets and bases that say how it was read.
  std::string name;
  /// NaN where it has no value.
  std::function<double(const Row&)> value;
  /// The first that it names.
  std::size_t column = 0;
  /// Whether it is just that column, which may then hold words.
  bool is_column = false;
  /// For each letter that it uses, the likes of "n is vertices".
  std::vector<std::string> legend;
};

/// Throws an InputError if it is malformed, has two readings, or names something but these columns.
Formula parse_formula(const std::vector<std::string>& columns, std::string_view text);

}  // namespace locus
