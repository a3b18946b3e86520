#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "locus/models/readers/input_source.hpp"

namespace locus {

constexpr std::size_t most_cells_in_row = 50'000'000;

/// Reads rows of cells from text that clean_text has seen. The separator is a tab, a semicolon,
/// a comma, a bar or blanks, whichever the first rows use. Cells are trimmed and may be quoted as
/// in CSV. Empty cells at the end of a row, empty rows and comment lines (#, % or //) are dropped.
class TableReader {
 public:
  static constexpr char blanks = ' ';

  /// `source` names the text in messages.
  TableReader(std::string_view text, std::string source);

  /// For cells that are free text.
  void keep_quoted_blanks() { keeps_quoted_blanks_ = true; }
  /// Moves to the next row. Returns false at the end.
  bool next();
  /// Never empty. Valid until the next call of next().
  const std::vector<std::string_view>& cells() const { return cells_; }
  /// How many cells the row has, the empty ones at its end included.
  std::size_t written_width() const { return written_width_; }
  /// The line where the row starts, counting from 1.
  std::size_t line() const { return line_; }
  /// Where the row starts in the text.
  std::size_t offset() const { return offset_; }
  char separator() const { return separator_; }

  /// A cell as a number. Where commas do not separate cells, a decimal comma will do.
  std::optional<double> number(std::string_view cell) const;

  /// Throws an InputError that names the source and the row's line.
  [[noreturn]] void fail(std::string_view cause) const;

 private:
  void read_row(char separator);
  std::string_view read_quoted();
  void unescape_quotes();
  std::string_view read_plain(char separator);
  bool is_comment(std::string_view line) const;

  std::string_view text_;
  std::string_view rest_;
  std::string source_;
  char separator_;
  bool keeps_quoted_blanks_ = false;
  std::size_t offset_ = 0;
  std::size_t written_width_ = 0;
  std::size_t line_ = 0;
  std::size_t next_line_ = 1;
  std::vector<std::string_view> cells_;
  /// The cells that hold doubled quotes, and the room for their text without them.
  std::vector<std::size_t> escaped_;
  std::string unescaped_;
};

/// Whether the text starts with the likes of #N/A.
bool is_spreadsheet_error(std::string_view text);

struct TableRow {
  std::size_t line = 0;
  /// Never empty.
  std::vector<std::string> cells;
};

/// All the rows of a small table. What a header looks like is for the caller to say.
struct TextTable {
  std::string source;
  std::vector<TableRow> rows;

  /// Throws an InputError that names the file and the row's line.
  [[noreturn]] void fail(const TableRow& row, std::string_view cause) const;
};

/// From a file, or from standard input for "-".
TextTable read_table(const std::string& path, const InputSource& input = {});
TextTable parse_table(std::string text, const std::string& source);

}  // namespace locus
