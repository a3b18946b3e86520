#pragma once

#include <map>
#include <string>
#include <vector>

#include "locus/harness/options/settings.hpp"

namespace locus {

/// One value for one option, or for one key of a table such as [[fault]].
struct Assignment {
  /// Its column in the results, such as `loss`, `param.k` or `fault1.for`.
  std::string column;
  std::string key;
  std::string value;
  std::string origin;
  /// Empty for an option.
  std::string_view table_kind;
  std::size_t table = 0;
  /// In KEY=VALUE, the length of all before the value.
  std::size_t value_start = 0;
};

/// Alternatives, of which each row takes one. Only the cases assign several things at once.
struct Axis {
  std::vector<std::vector<Assignment>> values;
  /// Its values only repeat the experiment, as seeds do.
  bool repeats = false;
};

/// A row's settings as they are written in the results: column and text.
struct Label {
  std::string column;
  /// The option that the cell stands for. It is left blank where that does not apply.
  std::string option;
  std::string text;
};

/// The runs of a sweep: every combination of its axes, each so many times.
class Grid {
 public:
  static constexpr std::size_t most_rows = 1'000'000;

  /// Every list in `settings` and in its tables becomes an axis, and the cases one more.
  Grid(const Settings& settings, const std::vector<Settings>& cases, std::uint64_t repetitions);

  std::size_t size() const { return size_; }
  /// The last is that of the repetitions.
  const std::vector<Axis>& axes() const { return axes_; }
  /// Which value of each axis the row takes.
  std::vector<std::size_t> place(std::size_t row) const;

  /// What says how rows were set up, from `graph` to `repetition` and the seeds.
  const std::vector<std::string>& columns() const { return columns_; }
  /// Those that follow an axis: its options, and parameters such as `model.q` that vary.
  const std::vector<std::string>& columns_of(std::size_t axis) const { return by_axis_[axis]; }

  /// `seed` stands in for the option, if that was not given.
  Settings settings(std::size_t row, std::uint64_t seed) const;
  std::vector<Label> labels(std::size_t row, std::uint64_t seed) const;

 private:
  void add_axis(Axis axis);
  void name_columns();

  /// The tables, as far as they are the same in every row.
  Settings base_;
  std::vector<Axis> axes_;
  std::size_t size_ = 1;
  std::vector<std::string> columns_;
  std::vector<std::vector<std::string>> by_axis_;
};

}  // namespace locus
