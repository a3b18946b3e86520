#include "locus/models/readers/table_file.hpp"

#include <algorithm>
#include <array>

#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/readers/scanning.hpp"

namespace locus {
namespace {

/// In order of preference. The comma comes late, as it also turns up in numbers and names.
constexpr std::string_view separators = "\t;,|";

bool starts_with_two_numbers(std::string_view line) {
  return to_number(take_word(line)) && to_number(take_word(line));
}

/// The size of a name such as (0, 1) at the start of the text, or 0.
std::size_t tuple_size(std::string_view text) {
  if (!text.starts_with('(')) return 0;
  const std::size_t end = text.find_first_of("()\n", 1);
  return end != std::string_view::npos && text[end] == ')' ? end + 1 : 0;
}

/// Whether the separator is outside quotes, and the line does not read better split at blanks.
bool splits_at(std::string_view line, char separator) {
  std::size_t at = 0;
  for (bool quoted = false; at < line.size() && (quoted || line[at] != separator); ++at) {
    if (line[at] == '"') quoted = !quoted;
    if (!quoted && tuple_size(line.substr(at)) > 0) at += tuple_size(line.substr(at)) - 1;
  }
  if (at == line.size()) return false;
  const std::string_view first = line.substr(0, at);
  const bool decimal_comma = separator == ',' && std::ranges::count(first, ' ') >= 2 &&
                             is_digit(first.back()) && at + 1 < line.size() &&
                             is_digit(line[at + 1]);
  return !decimal_comma && !starts_with_two_numbers(first) &&
         first.find(" {") == std::string_view::npos && first.find(" #") == std::string_view::npos;
}

bool starts_comment(std::string_view line) {
  if (line.starts_with('#')) return !is_spreadsheet_error(line);
  return line.starts_with('%') || line.starts_with("//");
}

std::size_t word_count(std::string_view line) {
  std::size_t count = 0;
  while (!take_word(line).empty()) ++count;
  return count;
}

char find_separator(std::string_view text) {
  constexpr std::size_t enough_rows = 200;
  std::array<std::size_t, separators.size()> votes{};
  std::size_t votes_for_blanks = 0;
  // Rows typed by hand mix tabs and spaces, which is clear as long as no cell needs the tabs.
  bool mixed = false;
  bool needs_tabs = false;
  for (std::size_t rows = 0; rows < enough_rows && !text.empty();) {
    const std::string_view line = trim(take_line(text));
    if (line.empty() || starts_comment(line)) continue;
    ++rows;
    bool splits = false;
    for (std::size_t i = 0; i < separators.size(); ++i) {
      if (!splits_at(line, separators[i])) continue;
      // In "a,<tab>b" the tab is only padding.
      const char before = line[std::max<std::size_t>(line.find('\t') + 1, 2) - 2];
      if (separators[i] == '\t' && (before == ',' || before == ';')) continue;
      ++votes[i];
      splits = true;
    }
    const std::size_t words = word_count(line);
    if (splits) {
      needs_tabs |= words != split(line, '\t').size();
    } else if (words > 1) {
      ++votes_for_blanks;
      mixed |= words == 2 || votes[0] > 0;
    }
  }
  const auto best = std::ranges::max_element(votes);
  if (*best == 0 || *best < votes_for_blanks) return TableReader::blanks;
  if (best == votes.begin() && mixed && !needs_tabs) return TableReader::blanks;
  return separators[best - votes.begin()];
}

}  // namespace

bool is_spreadsheet_error(std::string_view text) {
  constexpr std::array errors{"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"};
  return std::ranges::any_of(errors, [&](const char* error) { return text.starts_with(error); });
}

TableReader::TableReader(std::string_view text, std::string source)
    : text_(text), rest_(text), source_(std::move(source)), separator_(find_separator(text)) {
  // Excel's way of naming the separator.
  const std::string_view first = take_line(text);
  if (first.size() == 5 && lower_case(first).starts_with("sep=") && first[4] != '"') {
    separator_ = first[4];
    rest_ = text;
    ++next_line_;
  }
}

bool TableReader::next() {
  cells_.clear();
  while (cells_.empty() && !rest_.empty()) {
    line_ = next_line_++;
    offset_ = text_.size() - rest_.size();
    std::string_view after = rest_;
    const std::string_view line = take_line(after);
    if (is_comment(trim(line))) {
      rest_ = after;
      continue;
    }
    // Numbers typed by hand are set apart by tabs in one row and by spaces in the next.
    const bool spaced =
        separator_ == '\t' && starts_with_two_numbers(line.substr(0, line.find('\t')));
    read_row(spaced ? blanks : separator_);
    unescape_quotes();
    written_width_ = cells_.size();
    while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
  }
  return !cells_.empty();
}

bool TableReader::is_comment(std::string_view line) const {
  if (!starts_comment(line)) return false;
  // In "#rust,#cpp" the marks are parts of names.
  const std::size_t end = line.find(separator_);
  const bool names = separator_ != blanks && end != std::string_view::npos &&
                     std::ranges::none_of(line.substr(0, end), is_blank) &&
                     trim(line.substr(end + 1)).starts_with(line[0]);
  return !names;
}

void TableReader::read_row(char separator) {
  const auto separates = [&](char letter) {
    return separator == blanks ? is_blank(letter) : letter == separator;
  };
  const auto skip_padding = [&] {
    take_while(rest_,
               [&](char c) { return is_blank(c) && (separator == blanks || c != separator); });
  };
  while (true) {
    if (cells_.size() >= most_cells_in_row) {
      throw Refusal("{}:{}: past the limit of {} cells in a row", source_, line_,
                    with_commas(most_cells_in_row));
    }
    skip_padding();
    if (separator == blanks && (rest_.starts_with("# ") || rest_.starts_with("// "))) break;
    if (rest_.starts_with('"')) {
      cells_.push_back(read_quoted());
      if (separator != blanks) skip_padding();
      if (!rest_.empty() && rest_[0] != '\n' && !separates(rest_[0])) {
        fail("text follows a closing quote; inside quotes, write a quote twice");
      }
    } else {
      cells_.push_back(read_plain(separator));
    }
    if (rest_.empty() || rest_[0] == '\n') break;
    rest_.remove_prefix(1);
  }
  take_line(rest_);
}

std::string_view TableReader::read_plain(char separator) {
  // NetworkX ends a row with {'weight': 3, 'cost': 1}.
  if (cells_.size() >= 2 && rest_.starts_with('{')) {
    return trim(take_while(rest_, [](char c) { return c != '\n'; }));
  }
  const std::string_view start = rest_;
  rest_.remove_prefix(tuple_size(rest_));
  take_while(rest_, [&](char c) {
    return c != '\n' && c != separator && (separator != blanks || !is_blank(c));
  });
  std::string_view cell = start.substr(0, start.size() - rest_.size());
  while (!cell.empty() && is_blank(cell.back())) cell.remove_suffix(1);
  return cell;
}

std::string_view TableReader::read_quoted() {
  std::size_t end = rest_.find('"', 1);
  const std::size_t first_quote = end;
  while (end != std::string_view::npos && rest_.substr(end).starts_with("\"\"")) {
    end = rest_.find('"', end + 2);
  }
  if (end == std::string_view::npos) fail("a quote is opened and never closed");
  if (end != first_quote) escaped_.push_back(cells_.size());
  const std::string_view cell = rest_.substr(1, end - 1);
  next_line_ += std::ranges::count(cell, '\n');
  rest_.remove_prefix(end + 1);
  return keeps_quoted_blanks_ ? cell : trim(cell);
}

void TableReader::unescape_quotes() {
  if (escaped_.empty()) return;
  std::size_t room = 0;
  for (const std::size_t index : escaped_) room += cells_[index].size();
  unescaped_.clear();
  unescaped_.reserve(room);
  for (const std::size_t index : escaped_) {
    const std::string_view cell = cells_[index];
    const std::size_t start = unescaped_.size();
    for (std::size_t i = 0; i < cell.size(); i += cell[i] == '"' ? 2 : 1) unescaped_ += cell[i];
    cells_[index] = std::string_view(unescaped_).substr(start);
  }
  escaped_.clear();
}

std::optional<double> TableReader::number(std::string_view cell) const {
  if (const auto value = to_number(cell)) return value;
  if (separator_ == ',' || std::ranges::count(cell, ',') != 1) return std::nullopt;
  // Outside files with semicolons, 1,234 may as well be a thousand and more.
  if (separator_ != ';' && cell.size() - cell.find(',') == 4 && !cell.starts_with("0,")) {
    return std::nullopt;
  }
  std::string with_point(cell);
  std::ranges::replace(with_point, ',', '.');
  return to_number(with_point);
}

void TableReader::fail(std::string_view cause) const {
  throw InputError("{}:{}: {}", source_, line_, cause);
}

void TextTable::fail(const TableRow& row, std::string_view cause) const {
  throw InputError("{}:{}: {}", source, row.line, cause);
}

TextTable read_table(const std::string& path, const InputSource& input) {
  return parse_table(input.read(path), source_name(path));
}

TextTable parse_table(std::string text, const std::string& source) {
  text = clean_text(std::move(text), source);
  TextTable table{source, {}};
  for (TableReader reader(text, source); reader.next();) {
    table.rows.push_back({reader.line(), {reader.cells().begin(), reader.cells().end()}});
  }
  return table;
}

}  // namespace locus
