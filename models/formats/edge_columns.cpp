#include "locus/models/formats/edge_columns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>

#include "locus/models/base/text.hpp"
#include "locus/models/formats/cell_values.hpp"
#include "locus/models/readers/scanning.hpp"
#include "locus/models/readers/table_file.hpp"

namespace locus {
namespace {

constexpr std::size_t sampled_rows = 200;
constexpr std::size_t most_titles = 10;

struct Row {
  std::size_t offset = 0;
  std::vector<std::string> cells;
};
using Rows = std::span<const Row>;
using Ends = std::pair<std::size_t, std::size_t>;

std::optional<std::size_t> find_column(const std::vector<std::string>& words,
                                       std::initializer_list<const char*> names) {
  for (const std::string affix : {"", "id", "node", "nodeid", "vertex", "name"}) {
    for (const std::string name : names) {
      auto found = std::ranges::find(words, name + affix);
      if (found == words.end()) found = std::ranges::find(words, affix + name);
      if (found != words.end()) return found - words.begin();
    }
  }
  return std::nullopt;
}

std::optional<std::size_t> find_source(const std::vector<std::string>& words) {
  return find_column(words,
                     {"source", "src", "from", "origin", "start", "tail", "parent", "sender"});
}

std::optional<std::size_t> find_target(const std::vector<std::string>& words) {
  return find_column(words, {"target", "dst", "to", "destination", "dest", "tgt", "end", "head",
                             "child", "receiver", "recipient"});
}

template <class Test>
bool any_end(Rows rows, Ends ends, Test test) {
  return std::ranges::any_of(rows, [&](const Row& row) {
    return (ends.first < row.cells.size() && test(row.cells[ends.first])) ||
           (ends.second < row.cells.size() && test(row.cells[ends.second]));
  });
}

bool is_vertex_in(Rows rows, Ends ends, const std::string& name) {
  return any_end(rows, ends, [&](const std::string& end) { return end == name; });
}

/// Columns such as node1 and node2, unless the vertices below are named like that too.
std::optional<Ends> twin_columns(const std::vector<std::string>& words, Rows below) {
  for (std::size_t i = 0; i + 1 < words.size(); ++i) {
    const Ends ends{i, i + 1};
    if (words[i] == "u" && words[i + 1] == "v" && !any_end(below, ends, [](const std::string& end) {
          return end.size() == 1 && !is_digit(end[0]);
        })) {
      return ends;
    }
    if (words[i].size() < 3) continue;
    const std::string stem = words[i].substr(0, words[i].size() - 1);
    const bool twins = (words[i].back() == '1' && words[i + 1] == stem + '2') ||
                       (words[i].back() == 'a' && words[i + 1] == stem + 'b');
    const auto alike = [&](const std::string& end) { return plain_word(end).starts_with(stem); };
    if (twins && !is_digit(stem[0]) && !below.empty() && !any_end(below, ends, alike)) return ends;
  }
  return std::nullopt;
}

/// The two columns, if the words of this row name them.
std::optional<Ends> named_ends(Rows rows, std::size_t index) {
  const std::vector<std::string>& cells = rows[index].cells;
  std::vector<std::string> words;
  std::ranges::transform(cells, std::back_inserter(words), plain_word);
  std::vector<Row> below;
  std::ranges::copy_if(rows.subspan(index + 1), std::back_inserter(below),
                       [&](const Row& row) { return row.cells != cells; });

  const auto source = find_source(words);
  const auto target = find_target(words);
  const auto ends = source && target ? Ends{*source, *target} : twin_columns(words, below);
  if (!ends) return std::nullopt;
  if (index == 0 && words[ends->first] == "source" && words[ends->second] == "target") return ends;
  // A maze has vertices called start and end, and a network of words has any word.
  if (is_vertex_in(below, *ends, cells[ends->first]) ||
      is_vertex_in(below, *ends, cells[ends->second])) {
    return std::nullopt;
  }
  for (const Row& above : rows.first(index)) {
    if (above.cells.size() > 1 && is_vertex_in(below, *ends, above.cells[0])) return std::nullopt;
  }
  return ends;
}

bool is_number(const std::string& cell) {
  return to_number(cell).has_value();
}

/// How many rows of words stand above edges whose ends are all numbers.
std::size_t rows_above_numbers(Rows rows) {
  const auto is_text = [](const std::string& cell) { return !is_number(cell); };
  std::size_t count = 0;
  while (count < rows.size() && !any_end(rows.subspan(count, 1), {0, 1}, is_number)) ++count;
  if (count > most_titles || count == rows.size()) return 0;
  if (any_end(rows.subspan(count), {0, 1}, is_text)) return 0;
  // Two rows of the edges' own shape are edges between named vertices.
  const auto shaped = std::ranges::count(rows.first(count), rows[count].cells.size(),
                                         [](const Row& row) { return row.cells.size(); });
  return shaped <= 1 ? count : 0;
}

/// Whether a later column has a word in the first row and numbers in all the others.
bool heads_numbers(Rows rows) {
  for (std::size_t column = 2; rows.size() > 1 && column < rows[0].cells.size(); ++column) {
    const auto has_number = [&](const Row& row) {
      return column < row.cells.size() &&
             (is_number(row.cells[column]) || is_quantity(row.cells[column]));
    };
    if (!has_number(rows[0]) && std::ranges::all_of(rows.subspan(1), has_number)) {
      return !any_end(rows.first(1), {0, 1}, is_number) &&
             !is_vertex_in(rows.subspan(1), {0, 1}, rows[0].cells[0]) &&
             !is_vertex_in(rows.subspan(1), {0, 1}, rows[0].cells[1]);
    }
  }
  return false;
}

/// For a table that does not name its ends, which must then come first.
EdgeColumns guess_columns(GraphText& input, Rows rows) {
  EdgeColumns columns{rows_above_numbers(rows)};
  std::size_t& skipped = columns.skipped_rows;
  if (skipped == 0) {
    const auto is_title = [](const Row& row) {
      return row.cells.size() == 1 && row.cells[0].find_first_of(" :") != std::string::npos;
    };
    while (skipped < most_titles && skipped + 1 < rows.size() && is_title(rows[skipped])) ++skipped;
    if (heads_numbers(rows.subspan(skipped))) ++skipped;
  }
  if (skipped == 0) return columns;
  const Row& last = rows[skipped - 1];
  if (last.cells.size() != rows[skipped].cells.size() || last.cells.size() < 2) return columns;
  columns.header = last.cells;
  input.move_to(last.offset);
  for (const std::string& word : {plain_word(last.cells[0]), plain_word(last.cells[1])}) {
    const bool no_end = word.empty() || word == "weight" || word == "index" || word == "id" ||
                        word == "edge" || word == "edgeid" || word == "time" || word == "timestamp";
    if (no_end && (last.cells.size() > 2 || word == "weight")) {
      input.fail("which columns are an edge's ends? Name them source and target");
    }
  }
  return columns;
}

/// pandas and R number the rows in a first column without a name.
bool has_index_column(Rows rows) {
  const std::vector<std::string>& header = rows[0].cells;
  if (rows.size() < 2 || header.size() < 3 || header.size() > 4 || !header[0].empty()) return false;
  return std::ranges::all_of(rows.subspan(1),
                             [](const Row& row) { return is_number(row.cells[0]); });
}

EdgeColumns choose_columns(GraphText& input, Rows rows) {
  for (std::size_t index = 0; index < std::min(rows.size(), most_titles + 1); ++index) {
    if (const auto ends = named_ends(rows, index)) {
      // A title such as "Flights from Oslo to Rome" has the words but not the shape.
      if (index + 1 < rows.size() && rows[index + 1].cells != rows[index].cells &&
          named_ends(rows, index + 1))
        continue;
      return {index + 1, rows[index].cells, ends->first, ends->second};
    }
    if (has_index_column(rows.subspan(index))) return {index + 1, rows[index].cells, 1, 2};
  }
  return guess_columns(input, rows);
}

}  // namespace

std::string plain_word(std::string_view cell) {
  std::string word = lower_case(cell);
  std::erase_if(word,
                [](char c) { return c == '_' || c == '-' || c == '.' || c == ':' || c == ' '; });
  return word;
}

std::optional<std::pair<std::size_t, std::size_t>> ends_in_header(
    const std::vector<std::string>& words) {
  const auto source = find_source(words);
  const auto target = find_target(words);
  if (source && target) return Ends{*source, *target};
  // No vertex below is named like a column.
  const std::array<Row, 1> below{};
  return twin_columns(words, below);
}

bool is_arrow(std::string_view cell) {
  constexpr std::array arrows{"-", "--", "->", "<->", "-->", "=>"};
  return std::ranges::count(arrows, cell) > 0;
}

bool names_an_end(std::string_view cell) {
  return find_source({plain_word(cell)}) || find_target({plain_word(cell)});
}

EdgeColumns find_edge_columns(GraphText& input) {
  std::vector<Row> rows;
  for (TableReader table(input.text(), input.source());
       rows.size() < sampled_rows && table.next();) {
    input.move_to(table.offset());
    input.check_attributes(table.cells().size(), 1);
    rows.push_back({table.offset(), {table.cells().begin(), table.cells().end()}});
  }
  EdgeColumns columns = choose_columns(input, rows);
  for (std::size_t index = 0; index < columns.skipped_rows; ++index) {
    input.move_to(rows[index].offset);
    if (index + 1 < columns.skipped_rows || columns.header.empty()) {
      const std::string title = join(rows[index].cells, "");
      if (title.find_first_not_of("0123456789 ,;") == std::string::npos) {
        input.fail(
            "this row is neither a title nor an edge like the others; correct it, or put # before "
            "it");
      }
      input.note("is skipped as a title");
    } else if (plain_word(columns.header[columns.source]) != "source") {
      input.note(fmt::format("is the header; edges join {} to {}",
                             in_quotes(columns.header[columns.source]),
                             in_quotes(columns.header[columns.target])));
    }
  }
  if (columns.header.empty() && columns.skipped_rows < rows.size()) {
    const std::vector<std::string>& first = rows[columns.skipped_rows].cells;
    if (first.size() > 2 && is_arrow(first[1])) {
      columns.target = 2;
      columns.arrow = first[1];
    }
  }
  return columns;
}

}  // namespace locus
