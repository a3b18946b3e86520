#include "locus/harness/running/inputs.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/readers/table_file.hpp"
#include "locus/models/readers/text_file.hpp"

namespace locus {
namespace {

class InputsReader {
 public:
  InputsReader(const std::string& path, const Graph& graph)
      : graph_(graph), inputs_(graph.vertex_count()), lines_(graph.vertex_count()) {
    table_.source = source_name(path);
    const std::string text = read_text(path);
    TableReader reader(text, table_.source);
    while (reader.next()) {
      table_.rows.push_back({reader.line(), {reader.cells().begin(), reader.cells().end()}});
    }
    blanks_separate_ = reader.separator() == TableReader::blanks;
  }

  std::vector<std::string> read() && {
    const std::vector<TableRow>& rows = table_.rows;
    if (rows.empty()) throw InputError("{}: there are no inputs in it", table_.source);
    if (std::ranges::all_of(rows, [](const TableRow& row) { return row.cells.size() == 1; })) {
      read_column();
    } else if (lists_every_name(rows[0])) {
      read_wide();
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
    return row.cells.size() == inputs_.size() && inputs_.size() > 2 &&
           std::ranges::all_of(row.cells, [&](const auto& cell) { return find(cell).has_value(); });
  }

  void read_wide() {
    const TableRow& names = table_.rows[0];
    const TableRow& values = table_.rows.back();
    if (table_.rows.size() != 2 || values.cells.size() > names.cells.size()) {
      table_.fail(values, "a row of names must be followed by one row, with an input under each");
    }
    for (std::size_t i = 0; i < values.cells.size(); ++i) {
      assign(names, names.cells[i], values.cells[i]);
    }
  }

  void read_pairs() {
    const std::span<const TableRow> rows = table_.rows;
    const auto first =
        std::ranges::find_if(rows, [&](const TableRow& row) { return !!find(row.cells[0]); });
    // Rows above the data are a title and a header, unless one may be a vertex's, misspelt.
    const bool all_follow = static_cast<std::size_t>(rows.end() - first) >= inputs_.size();
    const bool skips = first != rows.begin() && first != rows.end() &&
                       (all_follow || is_heading(std::prev(first)->cells[0]));
    for (const TableRow& row : std::span(skips ? first : rows.begin(), rows.end())) {
      if (row.cells.size() > 2 && !blanks_separate_ && find(row.cells[0])) {
        table_.fail(row, fmt::format("{} cells, where a name and an input belong; put an input "
                                     "that holds the separator in quotes",
                                     row.cells.size()));
      }
      assign(row, row.cells[0], join({row.cells.begin() + 1, row.cells.end()}, " "));
    }
  }

  static bool is_heading(const std::string& cell) {
    constexpr std::array<std::string_view, 5> headings{"vertex", "node", "name", "id", "v"};
    return std::ranges::count(headings, lower_case(cell)) > 0;
  }

  std::optional<Vertex> find(std::string_view name) const {
    if (const auto vertex = graph_.find_vertex(name)) return vertex;
    // `--out` puts an apostrophe before a name that a spreadsheet would take for a formula.
    return name.starts_with('\'') ? graph_.find_vertex(name.substr(1)) : std::nullopt;
  }

  void assign(const TableRow& row, const std::string& name, std::string input) {
    const std::optional<Vertex> vertex = find(name);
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

std::vector<std::string> read_inputs(const std::string& path, const Graph& graph) {
  return InputsReader(path, graph).read();
}

}  // namespace locus
