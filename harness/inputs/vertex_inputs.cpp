#include "locus/harness/inputs/vertex_inputs.hpp"

#include <algorithm>
#include <span>

#include "locus/harness/output/output_file.hpp"
#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/readers/table_file.hpp"

namespace locus {
namespace {

class InputsReader {
 public:
  InputsReader(const std::string& path, const InputSource& source, const Graph& graph)
      : graph_(graph), inputs_(graph.vertex_count()), lines_(graph.vertex_count()) {
    table_.source = source_name(path);
    const std::string text = source.read(path);
    TableReader reader(text, table_.source);
    reader.keep_quoted_blanks();
    while (reader.next()) {
      table_.rows.push_back({reader.line(), {reader.cells().begin(), reader.cells().end()}});
    }
    blanks_separate_ = reader.separator() == TableReader::blanks;
  }

  std::vector<std::string> read() && {
    const std::vector<TableRow>& rows = table_.rows;
    if (rows.empty()) throw InputError("{}: there are no inputs in it", table_.source);
    if (lists_every_name(rows[0])) {
      read_wide();
    } else if (std::ranges::all_of(rows,
                                   [](const TableRow& row) { return row.cells.size() == 1; })) {
      read_column();
    } else {
      read_pairs();
    }
    return std::move(inputs_);
  }

 private:
  void read_column() {
    if (table_.rows.size() != inputs_.size()) {
      throw InputError("{}: {} for {}; write each vertex's name before its input, as in {},7",
                       table_.source, counted(table_.rows.size(), "input"),
                       counted(inputs_.size(), "vertex", "vertices"),
                       inputs_.empty() ? "0" : printable(graph_.name(0)));
    }
    for (Vertex v = 0; v < inputs_.size(); ++v) inputs_[v] = table_.rows[v].cells[0];
  }

  bool lists_every_name(const TableRow& row) const {
    if (row.cells.size() != inputs_.size()) return false;
    // Two rows such as a,b and b,7 mean the same if they are read as pairs.
    const bool may_be_pairs =
        inputs_.size() <= 2 &&
        (table_.rows.size() != 2 || (inputs_.size() == 2 && row.cells[0] == row.cells[1]));
    return !may_be_pairs &&
           std::ranges::all_of(row.cells, [&](const auto& cell) { return is_name(cell); });
  }

  void read_wide() {
    const TableRow& names = table_.rows[0];
    const TableRow& values = table_.rows.back();
    if (table_.rows.size() != 2 || values.cells.size() > names.cells.size()) {
      table_.fail(values, "a row of names must be followed by one row, with an input under each");
    }
    for (std::size_t i = 0; i < values.cells.size(); ++i) {
      assign(names, names.cells[i], std::string(unguarded(values.cells[i])));
    }
  }

  void read_pairs() {
    const std::span<const TableRow> rows = table_.rows;
    auto first =
        std::ranges::find_if(rows, [&](const TableRow& row) { return is_name(row.cells[0]); });
    const auto header = std::find_if(rows.begin(), first, [](const TableRow& row) {
      return row.cells.size() > 1 && column_named(row, {"vertex", "node", "name", "id"});
    });
    if (header != first) return read_columns(*header, {header + 1, rows.end()});
    // Other rows above the data are headings, unless one may be a vertex's, misspelt.
    if (static_cast<std::size_t>(rows.end() - first) < inputs_.size()) first = rows.begin();
    for (const TableRow& row : std::span(first, rows.end())) assign_pair(row);
  }

  void read_columns(const TableRow& header, std::span<const TableRow> rows) {
    const std::size_t name = *column_named(header, {"vertex", "node", "name", "id"});
    const std::size_t width = header.cells.size();
    const auto input = width == 2 ? 1 - name : column_named(header, {"input", "value"});
    if (!input) table_.fail(header, "of several columns, the one to read must be called input");
    if (rows.empty()) table_.fail(header, "no inputs follow the header");
    for (const TableRow& row : rows) {
      if (width == 2 && name == 0) {
        assign_pair(row);
        continue;
      }
      refuse_extra_cells(row, width);
      std::vector<std::string> cells = row.cells;
      cells.resize(width);
      assign(row, cells[name], cells[*input]);
    }
  }

  /// The column with the first of these headings that the row has.
  static std::optional<std::size_t> column_named(const TableRow& row,
                                                 std::initializer_list<std::string_view> words) {
    for (const std::string_view word : words) {
      const auto found = std::ranges::find(
          row.cells, word, [](const std::string& it) { return lower_case(trim(it)); });
      if (found != row.cells.end()) return found - row.cells.begin();
    }
    return std::nullopt;
  }

  void assign_pair(const TableRow& row) {
    if (!blanks_separate_) refuse_extra_cells(row, 2);
    assign(row, row.cells[0], join({row.cells.begin() + 1, row.cells.end()}, " "));
  }

  void refuse_extra_cells(const TableRow& row, std::size_t width) const {
    if (row.cells.size() <= width) return;
    table_.fail(row, fmt::format("{} cells instead of {}; an input that holds the separator goes "
                                 "in quotes",
                                 row.cells.size(), width));
  }

  std::optional<Vertex> find(std::string_view name) const {
    // The name -x is written as '-x, and the name '-x as ''-x.
    if (const auto vertex = graph_.find_vertex(unguarded(name))) return vertex;
    return graph_.find_vertex(trim(name));
  }

  /// An ambiguous name is one too, and fails once its row is read.
  bool is_name(std::string_view cell) const {
    try {
      return find(cell).has_value();
    } catch (const InputError&) {
      return true;
    }
  }

  void assign(const TableRow& row, const std::string& name, std::string input) {
    std::optional<Vertex> vertex;
    try {
      vertex = find(name);
    } catch (const InputError& ambiguity) {
      table_.fail(row, ambiguity.what());
    }
    if (!vertex) table_.fail(row, fmt::format("the graph has no vertex {}", in_quotes(name)));
    if (lines_[*vertex] != 0 && inputs_[*vertex] != input) {
      table_.fail(row, fmt::format("vertex {} has another input on line {}", in_quotes(name),
                                   lines_[*vertex]));
    }
    lines_[*vertex] = row.line;
    inputs_[*vertex] = std::move(input);
  }

  const Graph& graph_;
  TextTable table_;
  bool blanks_separate_ = false;
  std::vector<std::string> inputs_;
  /// Where each vertex was given its input, or 0.
  std::vector<std::size_t> lines_;
};

}  // namespace

std::vector<std::string> read_inputs(const std::string& path, const InputSource& source,
                                     const Graph& graph) {
  return InputsReader(path, source, graph).read();
}

}  // namespace locus
