#include "locus/harness/inputs/latency_matrix.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <span>

#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/readers/table_file.hpp"

namespace locus {
namespace {

/// A time, infinity for a gap, or nothing if the cell is neither.
std::optional<double> latency_in(const TableReader& reader, std::string_view cell) {
  if (const auto number = reader.number(cell)) return *number > 0 ? *number : INFINITY;
  constexpr std::array gaps{"",    "-",    "--",  "\u2013", "\u2014", "?",  "na",
                            "n/a", "#n/a", "nan", "null",   "none",   "inf"};
  const std::string word = lower_case(cell);
  if (std::ranges::count(gaps, word) > 0) return INFINITY;
  if (!word.ends_with("ms")) return std::nullopt;
  const auto number = reader.number(trim(cell.substr(0, cell.size() - 2)));
  return number && *number <= 0 ? INFINITY : number;
}

class MatrixParser {
 public:
  MatrixParser(std::string_view text, const std::string& source) : text_(text), source_(source) {}

  LatencyMatrix parse() {
    survey();
    name_sites();
    const std::size_t size = matrix_.names.size();
    matrix_.times.assign(size * size, INFINITY);
    std::vector<bool> has_row(size);
    TableReader reader(text_, source_);
    if (has_header_) reader.next();
    for (std::size_t row = 0; reader.next(); ++row) {
      const std::size_t from = has_labels_ ? site_named(reader, reader.cells()[0]) : row;
      if (has_row[from])
        reader.fail(fmt::format("{} has a second row", in_quotes(matrix_.names[from])));
      has_row[from] = true;
      read_row(reader, from);
    }
    return std::move(matrix_);
  }

 private:
  /// Tells the names from the times.
  void survey() {
    TableReader reader(text_, source_);
    const auto is_word = [&](std::string_view cell) { return !latency_in(reader, cell); };
    if (!reader.next()) throw InputError("{} has no rows", source_);
    top_.assign(reader.cells().begin(), reader.cells().end());
    bool has_blank_diagonal = true;
    do {
      if (side_.size() > most_sites || reader.cells().size() > most_sites + 1)
        throw Refusal("{} has over {} sites", source_, with_commas(most_sites));
      const auto& cells = reader.cells();
      has_blank_diagonal &= side_.size() >= cells.size() || cells[side_.size()].empty();
      widest_ = std::max(widest_, cells.size());
      if (!side_.empty()) narrowest_ = std::min(narrowest_, reader.written_width());
      side_.emplace_back(cells[0]);
    } while (reader.next());

    const bool has_words_beside = std::any_of(side_.begin() + 1, side_.end(), is_word);
    const bool has_no_number_beside =
        std::none_of(side_.begin() + 1, side_.end(),
                     [&](const std::string& cell) { return cell.empty() || reader.number(cell); });
    // Sites may have numbers for names, and then only the corner tells.
    const std::vector<std::string> above(top_.begin() + 1, top_.end());
    const bool has_like_edges =
        side_.size() > 1 && std::ranges::is_permutation(above, std::span(side_).subspan(1));
    const bool is_framed =
        has_like_edges && (is_word(top_[0]) || (top_[0].empty() && !has_blank_diagonal));
    if (!is_framed && has_like_edges && above.size() > 1 && is_counting(above) &&
        to_count(above[0]) <= 1U)
      throw InputError(
          "{}: the first row may be times or names; if names, put a word such as site in its "
          "first cell, and if times, put a row of names above it",
          source_);
    has_header_ = is_framed || std::any_of(top_.begin() + 1, top_.end(), is_word) ||
                  (has_words_beside && top_[0].empty()) ||
                  (!has_words_beside && !is_word(top_[0]) && side_.size() == widest_ + 1 &&
                   top_.size() == widest_ && is_counting(top_));
    has_labels_ = is_framed || (has_no_number_beside &&
                                (has_words_beside || (!has_header_ && is_word(top_[0]))));
    // R and pandas number the rows of a table whose columns alone have names.
    const std::vector<std::string> beside(side_.begin() + 1, side_.end());
    has_row_numbers_ = has_header_ && !has_labels_ && !beside.empty() && is_counting(beside) &&
                       to_count(beside[0]) <= 1U && widest_ == beside.size() + 1 &&
                       narrowest_ >= widest_ &&
                       top_.size() == beside.size() + (top_[0].empty() ? 1 : 0);
  }

  static bool is_counting(const std::vector<std::string>& cells) {
    const auto first = to_count(cells[0]);
    for (std::size_t i = 0; first && i < cells.size(); ++i) {
      if (to_count(cells[i]) != *first + i) return false;
    }
    return first.has_value();
  }

  void name_sites() {
    std::vector<std::string>& names = matrix_.names;
    const std::size_t rows = side_.size() - (has_header_ ? 1 : 0);
    if (rows == 0) throw InputError("{} has names, and no times", source_);
    if (has_header_) {
      // The corner is left out where blanks separate the cells.
      const bool has_corner =
          has_labels_ ? std::find(side_.begin() + 1, side_.end(), top_[0]) == side_.end()
                      : has_row_numbers_ && top_[0].empty();
      names.assign(top_.begin() + (has_corner ? 1 : 0), top_.end());
    } else if (has_labels_) {
      names = side_;
    } else {
      for (std::size_t site = 0; site < rows; ++site) names.push_back(std::to_string(site));
    }
    if (!has_labels_ && rows != names.size()) {
      throw InputError("{}: the first row names {}, and {} follow", source_,
                       counted(names.size(), "site"), counted(rows, "row"));
    }
    for (const std::string& name : names) {
      if (name.empty()) throw InputError("{}: a site has no name", source_);
      if (!places_.emplace(lower_case(name), places_.size()).second)
        throw InputError("{}: two sites are called {}", source_, in_quotes(name));
    }
  }

  std::size_t site_named(const TableReader& reader, std::string_view name) const {
    const auto found = places_.find(lower_case(name));
    if (found == places_.end())
      reader.fail(fmt::format("{} has a row and no column; the file must be a square matrix",
                              in_quotes(name)));
    return found->second;
  }

  void read_row(const TableReader& reader, std::size_t from) {
    const std::size_t size = matrix_.names.size();
    const std::size_t first = has_labels_ || has_row_numbers_ ? 1 : 0;
    const std::span<const std::string_view> cells = std::span(reader.cells()).subspan(first);
    // Of any other short row one cannot tell which columns it has.
    const std::size_t width = reader.written_width() - first;
    is_triangle_ &= width == from || width == from + 1;
    if (cells.size() > size || (width < size && !is_triangle_)) {
      reader.fail(fmt::format(
          "the row has {}, and there are {}{}", counted(width, "time"), counted(size, "site"),
          width < size ? "; write - for each gap, also before an upper triangle" : ""));
    }
    for (std::size_t to = 0; to < cells.size(); ++to) {
      const std::optional<double> time = latency_in(reader, cells[to]);
      if (!time)
        reader.fail(fmt::format("{} is not a number of milliseconds", in_quotes(cells[to])));
      if (std::isfinite(*time) && *time > 3.6e6)
        reader.fail(fmt::format("{} ms is over the limit of 1h", *time));
      matrix_.at(from, to) = *time;
    }
  }

  std::string_view text_;
  const std::string& source_;
  /// The first row and the first column.
  std::vector<std::string> top_;
  std::vector<std::string> side_;
  std::size_t widest_ = 0;
  /// Of the rows below the first.
  std::size_t narrowest_ = SIZE_MAX;
  bool has_header_ = false;
  bool has_labels_ = false;
  bool has_row_numbers_ = false;
  /// Whether no row so far goes past the diagonal.
  bool is_triangle_ = true;
  /// By name, in lower case.
  std::map<std::string, std::size_t> places_;
  LatencyMatrix matrix_;
};

}  // namespace

LatencyMatrix parse_latency_matrix(std::string_view text, const std::string& source) {
  return MatrixParser(text, source).parse();
}

}  // namespace locus
