#include "locus/harness/inputs/change_file.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "locus/actors/faults/change_generators.hpp"
#include "locus/harness/inputs/table_values.hpp"
#include "locus/harness/options/units.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/readers/table_file.hpp"

namespace locus {
namespace {

using Columns = std::vector<std::size_t>;

/// A row of either kind of file. A contact has no kind.
struct ChangeRow {
  std::size_t line = 0;
  /// Seconds or rounds, as written.
  double time = 0;
  bool has_unit = false;
  std::optional<Change::Kind> kind;
  std::vector<std::string> names;
};

std::optional<Change::Kind> change_kind(std::string_view cell) {
  using enum Change::Kind;
  std::string word = lower_case(cell);
  std::ranges::replace(word, '_', '-');
  for (const auto kind : {add_edge, remove_edge, join, leave}) {
    if (word == name_of(kind)) return kind;
  }
  return std::nullopt;
}

class ChangeFile {
 public:
  ChangeFile(const std::string& path, const InputSource& input)
      : source_(source_name(path)), text_(input.read(path)), table_(text_, source_) {
    // Rows above the data are titles, or the header.
    std::size_t skipped = 0;
    while (table_.next()) {
      if (rows.empty() && read_header()) continue;
      if (rows.empty() && !has_header_ && !time_in(table_.cells()[0]) &&
          table_.cells().size() < 3 && ++skipped < 5)
        continue;
      rows.push_back(read_row());
      if (rows.size() > most_changes)
        throw Refusal("{} has over {} rows", source_, with_commas(most_changes));
      if (rows.back().kind.has_value() != rows[0].kind.has_value()) {
        table_.fail(
            "some rows are changes, with a kind of add-edge, remove-edge, join or leave, and some "
            "are not");
      }
    }
    if (rows.empty()) throw InputError("{}: there are no changes in it", source_);
    if (holds_contacts() && !has_header_) refuse_time_last();
  }

  bool holds_contacts() const { return !rows[0].kind; }
  std::string origin(const ChangeRow& row) const { return fmt::format("{}:{}", source_, row.line); }

  std::vector<ChangeRow> rows;

 private:
  Columns columns_called(std::initializer_list<std::string_view> words) const {
    Columns found;
    for (std::size_t i = 0; i < table_.cells().size(); ++i) {
      if (std::ranges::count(words, lower_case(table_.cells()[i])) > 0) found.push_back(i);
    }
    return found;
  }

  bool read_header() {
    const Columns time = columns_called({"time", "t", "at", "round", "timestamp", "seconds"});
    if (time.empty() || time_in(table_.cells()[0])) return false;
    const Columns kind = columns_called({"kind", "change"});
    name_columns_ =
        columns_called({"vertex", "node", "from", "u", "i", "source", "src", "node1", "id1"});
    std::ranges::copy(columns_called({"to", "v", "j", "target", "dst", "node2", "id2", "neighbours",
                                      "neighbors"}),
                      std::back_inserter(name_columns_));
    if (time.size() > 1 || name_columns_.empty()) {
      table_.fail("a header names one column time, and those of the vertices from and to");
    }
    time_column_ = time[0];
    if (!kind.empty()) kind_column_ = kind[0];
    header_width_ = table_.cells().size();
    return has_header_ = true;
  }

  std::optional<std::pair<double, bool>> time_in(std::string_view cell) const {
    if (const auto number = table_.number(cell)) return std::pair(*number, false);
    try {
      return std::pair(std::chrono::duration<double>(parse_duration(cell)).count(), true);
    } catch (const InputError&) {
      return std::nullopt;
    }
  }

  ChangeRow read_row() const {
    const std::vector<std::string_view>& cells = table_.cells();
    const auto cell = [&](std::size_t i) {
      return i < cells.size() ? cells[i] : std::string_view();
    };
    const auto time = time_in(cell(time_column_));
    if (!time || time->first < 0) {
      table_.fail(
          fmt::format("{} is not a round or a time; a row is TIME KIND VERTEX..., or TIME U V",
                      in_quotes(cell(time_column_))));
    }
    ChangeRow row{table_.line(), time->first, time->second};
    if (kind_column_ || !has_header_) row.kind = change_kind(cell(kind_column_.value_or(1)));
    if (kind_column_ && !row.kind) {
      table_.fail(in_quotes(cell(*kind_column_)) + " is not add-edge, remove-edge, join or leave");
    }
    // A join's neighbours may run on past the header. A contact's further cells are of no use.
    Columns columns = has_header_ || row.kind ? name_columns_ : Columns{1, 2};
    for (std::size_t i = has_header_ ? header_width_ : 2; row.kind && i < cells.size(); ++i)
      columns.push_back(i);
    for (const std::size_t i : columns) {
      if (!cell(i).empty()) row.names.emplace_back(cell(i));
    }
    const std::size_t wanted = row.kind == Change::Kind::leave ? 1 : 2;
    if (row.kind == Change::Kind::join ? row.names.empty() : row.names.size() != wanted) {
      table_.fail(fmt::format("this row names {}, and should name {}",
                              counted(row.names.size(), "vertex", "vertices"), wanted));
    }
    return row;
  }

  /// Some collections write `u v time`, which would pass for contacts of other vertices.
  void refuse_time_last() const {
    const auto last = [](const ChangeRow& row) { return to_number(row.names[1]).value_or(-1); };
    if (std::ranges::is_sorted(rows, {}, &ChangeRow::time) || last(rows[0]) < 0 ||
        !std::ranges::is_sorted(rows, {}, last))
      return;
    throw InputError(
        "{}: the third column is in order and the first is not, so which is the time? "
        "Put a header above them: `time from to`, or `from to time`",
        source_);
  }

  std::string source_;
  std::string text_;
  TableReader table_;
  bool has_header_ = false;
  std::size_t header_width_ = 0;
  std::size_t time_column_ = 0;
  std::optional<std::size_t> kind_column_;
  Columns name_columns_;
};

std::vector<Moment> moments_of(const ChangeFile& file, bool by_round) {
  // Times that are this large are dates, in seconds since 1970.
  constexpr double earliest_date = 1e8;
  const double least = std::ranges::min_element(file.rows, {}, &ChangeRow::time)->time;
  const double zero = least >= earliest_date ? least : 0;
  std::vector<Moment> moments;
  moments.reserve(file.rows.size());
  for (const ChangeRow& row : file.rows) {
    const double time = row.time - zero;
    if (by_round && (row.has_unit || time != std::floor(time))) {
      throw InputError("{}: a round-style protocol sees changes by round; give a whole number",
                       file.origin(row));
    }
    if (time > (by_round ? static_cast<double>(latest_round) : 1e9)) {
      throw InputError("{}: that is later than any run can go", file.origin(row));
    }
    moments.push_back(std::llround(by_round ? time : time * 1e9));
  }
  return moments;
}

/// An edge of the list is there only during its contacts, each of which lasts until the next tick:
/// the least time between two rows.
std::vector<NamedChange> changes_of_contacts(const ChangeFile& file, const Graph& graph,
                                             bool by_round) {
  const std::vector<Moment> moments = moments_of(file, by_round);
  const std::set<Moment> distinct(moments.begin(), moments.end());
  Moment length = distinct.size() > 1 ? never : (by_round ? 1 : 1'000'000'000);
  for (auto next = std::next(distinct.begin()); next != distinct.end(); ++next) {
    length = std::min(length, *next - *std::prev(next));
  }
  // What is sent in the last round of a contact needs one more to arrive.
  if (by_round) ++length;

  std::vector<std::tuple<Edge, Moment, std::size_t>> contacts;
  for (std::size_t i = 0; i < file.rows.size(); ++i) {
    const auto number_of = [&](const std::string& name) {
      if (const auto vertex = graph.find_vertex(name)) return *vertex;
      throw InputError("{}: the graph has no vertex {}", file.origin(file.rows[i]),
                       in_quotes(name));
    };
    const auto [u, v] =
        std::minmax({number_of(file.rows[i].names[0]), number_of(file.rows[i].names[1])});
    if (u != v) contacts.emplace_back(Edge{u, v}, moments[i], i);
  }
  std::ranges::sort(contacts);
  std::vector<NamedChange> changes;
  std::optional<Edge> previous;
  for (const auto& [edge, start, index] : contacts) {
    const ChangeRow& row = file.rows[index];
    const auto note = [&](Change::Kind kind, Moment at) {
      changes.push_back({kind, at, row.names[0], {row.names[1]}, file.origin(row)});
    };
    const bool is_first = std::exchange(previous, edge) != edge;
    if (!is_first && changes.back().at >= start) {
      changes.back().at = start + length;
      continue;
    }
    if (is_first && graph.find_arc(edge.from, edge.to)) note(Change::Kind::remove_edge, 0);
    note(Change::Kind::add_edge, start);
    note(Change::Kind::remove_edge, start + length);
  }
  return changes;
}

}  // namespace

std::vector<NamedChange> read_change_file(const std::string& path, const InputSource& input,
                                          const Graph& graph, bool by_round) {
  const ChangeFile file(path, input);
  if (file.holds_contacts()) return changes_of_contacts(file, graph, by_round);
  const std::vector<Moment> moments = moments_of(file, by_round);
  std::vector<NamedChange> changes;
  changes.reserve(file.rows.size());
  for (const ChangeRow& row : file.rows) {
    changes.push_back({*row.kind,
                       moments[changes.size()],
                       row.names[0],
                       {row.names.begin() + 1, row.names.end()},
                       file.origin(row)});
  }
  return changes;
}

Graph graph_of_contacts(const std::string& path, const InputSource& input) {
  const ChangeFile file(path, input);
  if (!file.holds_contacts())
    throw InputError("--graph is missing: a table of changes needs the graph that it changes");
  std::set<std::string> distinct;
  for (const ChangeRow& row : file.rows) distinct.insert(row.names.begin(), row.names.end());
  GraphLabels labels{.names = {distinct.begin(), distinct.end()}};
  // Numbers then come in their own order.
  std::ranges::sort(labels.names, {}, [](const std::string& name) {
    return std::pair(name.size(), std::string_view(name));
  });
  return {static_cast<Vertex>(distinct.size()), {}, std::move(labels)};
}

}  // namespace locus
