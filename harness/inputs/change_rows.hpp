#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "locus/actors/faults/changes.hpp"
#include "locus/models/formats/graph_text.hpp"
#include "locus/models/readers/dates.hpp"
#include "locus/models/readers/table_file.hpp"

namespace locus {

/// A number of seconds that is this large is a date, counted from 1970.
constexpr double earliest_date = 1e8;

/// A cell that says when, or for how long.
struct WrittenTime {
  enum class Form : std::uint8_t { number, with_unit, date, zoned_date };

  /// Seconds, unless it is a plain number.
  double value = 0;
  Form form = Form::number;

  bool is_text_date() const { return form >= Form::date; }
};

/// The rows of a file of changes or contacts. A date and its time of day are one cell, even where
/// a separator stands between them.
class ChangeRows {
 public:
  explicit ChangeRows(GraphText& input) : input_(input), table_(input.text(), input.source()) {}

  /// Also moves the input there. Returns false at the end.
  bool next();
  const std::vector<std::string_view>& cells() const { return cells_; }
  /// Empty past the end of the row.
  std::string_view cell(std::size_t column) const {
    return column < cells_.size() ? cells_[column] : std::string_view();
  }
  /// The first column that was joined with the next, if any.
  std::optional<std::size_t> joined_column() const { return joined_column_; }
  const TableReader& table() const { return table_; }

  /// Without an order, a date may have either.
  std::optional<WrittenTime> time_in(std::string_view cell,
                                     std::optional<DateOrder> order = {}) const;

 private:
  GraphText& input_;
  TableReader table_;
  std::vector<std::string_view> cells_;
  std::deque<std::string> joined_;
  std::optional<std::size_t> joined_column_;
};

std::optional<Change::Kind> change_kind(std::string_view cell);
/// Whether a word such as `up` or `off` brings a link up.
std::optional<bool> state_in_word(std::string_view cell);
/// The same, or a value such as 1 or `false`.
std::optional<bool> state_in(std::string_view cell);

}  // namespace locus
