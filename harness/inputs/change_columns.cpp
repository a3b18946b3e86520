#include "locus/harness/inputs/change_columns.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "locus/harness/inputs/change_rows.hpp"
#include "locus/harness/inputs/unnamed_columns.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/formats/edge_columns.hpp"
#include "locus/models/readers/scanning.hpp"

namespace locus {
namespace {

using Places = std::vector<std::size_t>;
using Words = std::initializer_list<std::string_view>;

struct SampledRow {
  std::size_t offset = 0;
  std::vector<std::string> cells;
  std::optional<std::size_t> joined_column;
  /// The cells that could be a time.
  Places times;

  std::string_view cell(std::size_t place) const {
    return place < cells.size() ? std::string_view(cells[place]) : std::string_view();
  }
  bool has_time_at(std::size_t place) const { return std::ranges::count(times, place) > 0; }
};
using SampledRows = std::span<const SampledRow>;

std::vector<SampledRow> first_rows(GraphText& input) {
  constexpr std::size_t enough_rows = 200;
  constexpr std::size_t enough_cells = 64;
  std::vector<SampledRow> sample;
  for (ChangeRows rows(input); sample.size() < enough_rows && rows.next();) {
    SampledRow& row = sample.emplace_back(SampledRow{
        input.offset(), {rows.cells().begin(), rows.cells().end()}, rows.joined_column()});
    for (std::size_t i = 0; i < std::min(row.cells.size(), enough_cells); ++i) {
      if (rows.time_in(row.cells[i])) row.times.push_back(i);
    }
  }
  return sample;
}

/// Whether most rows have a word such as `up` there, and not just the dash for a missing value.
bool holds_states(SampledRows rows, std::size_t place) {
  std::size_t states = 0;
  bool has_more_than_dashes = false;
  for (const SampledRow& row : rows) {
    if (!state_in_word(row.cell(place))) continue;
    ++states;
    has_more_than_dashes |= row.cell(place) != "-";
  }
  return 2 * states > rows.size() && has_more_than_dashes;
}

/// The words of what may be a header. Each is taken for one purpose at most.
class HeaderWords {
 public:
  explicit HeaderWords(const std::vector<std::string>& cells) {
    for (const std::string& cell : cells) {
      std::erase_if(words_.emplace_back(plain_word(cell)), [](char c) {
        return std::string_view("()[]/").find(c) != std::string_view::npos;
      });
    }
  }

  Places take(Words wanted) {
    Places found;
    for (std::size_t i = 0; i < words_.size(); ++i) {
      if (std::ranges::count(wanted, words_[i]) == 0) continue;
      found.push_back(i);
      words_[i].clear();
    }
    return found;
  }

  /// The words may end in a unit, as in `time_ms` or `Duration (min)`.
  std::vector<TimeColumn> take_times(Words wanted) {
    std::vector<TimeColumn> found;
    const std::vector<std::string> words = words_;
    for (const std::size_t place : take(wanted))
      found.push_back(
          {.place = place, .has_dates = words[place].find("date") != std::string::npos});
    if (!found.empty()) return found;
    for (std::size_t i = 0; i < words_.size(); ++i) {
      for (const std::string_view word : wanted) {
        if (!words_[i].starts_with(word)) continue;
        const std::optional<double> unit =
            unit_called(std::string_view(words_[i]).substr(word.size()));
        // `ts` is a timestamp, and `rounds` are no seconds.
        if (!unit || (words_[i].size() == word.size() + 1 && (word == "t" || word == "round")))
          continue;
        found.push_back({i, unit});
        words_[i].clear();
      }
    }
    return found;
  }

  Places take_ends() {
    const auto ends = ends_in_header(words_);
    if (!ends) return {};
    words_[ends->first] = words_[ends->second] = "";
    return {ends->first, ends->second};
  }

  Places left() const {
    Places places;
    for (std::size_t i = 0; i < words_.size(); ++i) {
      if (!words_[i].empty()) places.push_back(i);
    }
    return places;
  }

 private:
  static std::optional<double> unit_called(std::string_view word) {
    static constexpr auto units = std::to_array<std::pair<std::string_view, double>>(
        {{"ns nanos nanoseconds", 1e-9},
         {"us \u00b5s micros microseconds", 1e-6},
         {"ms msec millis milliseconds", 1e-3},
         {"s sec secs seconds", 1},
         {"min mins minutes", 60},
         {"h hours", 3600},
         {"d days", 86400}});
    if (word.starts_with("in")) word.remove_prefix(2);
    for (const auto& [names, seconds] : units) {
      if (std::ranges::count(split(names, ' '), word) > 0) return seconds;
    }
    return std::nullopt;
  }

  std::vector<std::string> words_;
};

class ColumnFinder {
 public:
  ColumnFinder(GraphText& input, const Graph* graph, bool has_three_columns)
      : input_(input),
        graph_(graph),
        has_three_columns_(has_three_columns),
        rows_(first_rows(input)) {}

  ChangeColumns find() {
    if (rows_.empty()) return {};
    if (rows_.size() == 1 && rows_[0].times.empty()) return {.skipped_rows = 1};
    if (auto columns = under_header()) return *columns;
    std::size_t titles = 0;
    while (titles < most_titles && titles + 1 < rows_.size() && is_title(titles)) ++titles;
    note_titles(titles);
    ChangeColumns columns = without_header(SampledRows(rows_).subspan(titles), titles);
    columns.skipped_rows = titles;
    return columns;
  }

 private:
  static constexpr std::size_t most_titles = 10;

  bool is_title(std::size_t index) const {
    const SampledRow& row = rows_[index];
    if (row.has_time_at(0)) return false;
    return row.cells.size() < 3 ||
           (row.times.empty() && row.cells.size() != rows_[index + 1].cells.size());
  }

  void note_titles(std::size_t count) {
    for (const SampledRow& row : SampledRows(rows_).first(count)) {
      input_.move_to(row.offset);
      input_.note("is skipped as a title");
    }
  }

  /// A title may have a header's words, but no time stands below them.
  std::optional<ChangeColumns> under_header() {
    for (std::size_t i = 0; i < std::min(rows_.size(), most_titles + 1); ++i) {
      const SampledRow& row = rows_[i];
      if (row.has_time_at(0) && row.cells.size() > 2) break;
      const SampledRows below = SampledRows(rows_).subspan(i + 1);
      if (below.empty()) break;
      std::optional<ChangeColumns> columns = named_by(row.cells, below);
      if (!columns) continue;
      const bool may_be_title = columns->names.size() < 2 || named_by(below[0].cells, below);
      if (below[0].times.empty() && may_be_title) continue;
      const auto is_data = [&](const SampledRow& it) {
        return it.has_time_at(columns->time.place) && it.cells.size() == below[0].cells.size();
      };
      if (std::ranges::any_of(SampledRows(rows_).first(i + 1), is_data)) break;
      note_titles(i);
      input_.move_to(row.offset);
      columns->skipped_rows = i + 1;
      conclude(*columns, below);
      columns->header = row.cells;
      return columns;
    }
    return std::nullopt;
  }

  /// Nothing unless the cells name a time. A date and a time of day become one column.
  std::optional<ChangeColumns> named_by(std::vector<std::string> cells, SampledRows below,
                                        bool is_comment = false) const {
    if (const auto joined = below[0].joined_column;
        joined && *joined + 1 < cells.size() && plain_word(cells[*joined]).ends_with("date") &&
        plain_word(cells[*joined + 1]).ends_with("time")) {
      cells[*joined] += "time";
      cells.erase(cells.begin() + static_cast<std::ptrdiff_t>(*joined) + 1);
    }
    HeaderWords words(cells);
    std::vector<TimeColumn> times =
        words.take_times({"time", "t", "at", "round", "timestamp", "seconds"});
    if (times.empty()) {
      times = words.take_times({"start", "begin", "onset", "starttime", "timestart", "tstart",
                                "begintime", "startdate", "startdatetime", "starttimestamp"});
    }
    if (times.empty())
      times = words.take_times({"ts", "unixts", "unixtime", "epoch", "datetime", "when"});
    if (times.empty()) times = words.take_times({"date"});
    if (times.empty()) return std::nullopt;

    ChangeColumns columns{.header = cells, .time = times[0], .further_names = cells.size()};
    columns.names =
        words.take({"vertex", "node", "from", "u", "i", "source", "src", "node1", "id1"});
    std::ranges::copy(
        words.take({"to", "v", "j", "target", "dst", "node2", "id2", "neighbours", "neighbors"}),
        std::back_inserter(columns.names));
    const Places kind = words.take({"kind", "change"});
    if (!kind.empty() && holds_states(below, kind[0])) {
      columns.state = kind[0];
    } else if (!kind.empty()) {
      columns.kind = kind[0];
    }
    if (!columns.kind && columns.names.size() < 2) {
      // The graph reader's words need both ends.
      HeaderWords all(cells);
      all.take({plain_word(cells[columns.time.place])});
      columns.names = all.take_ends();
      for (const std::size_t place : columns.names) words.take({plain_word(cells[place])});
    }
    if (!columns.kind && !has_three_columns_) find_lengths(columns, words, below);
    // Any three words might be a sentence.
    if (!is_comment && columns.names.empty() && words.left().size() == 2)
      columns.names = words.left();
    if (times.size() > 1) columns.names.clear();
    return columns;
  }

  static void find_lengths(ChangeColumns& columns, HeaderWords& words, SampledRows below) {
    const auto first = [](const std::vector<TimeColumn>& found) {
      return found.empty() ? std::nullopt : std::optional(found[0]);
    };
    columns.end =
        first(words.take_times({"end", "stop", "until", "finish", "terminus", "endtime", "timeend",
                                "tend", "stoptime", "enddate", "enddatetime", "endtimestamp"}));
    columns.duration = first(words.take_times({"duration", "dur", "contactduration"}));
    for (const std::size_t place : words.left()) {
      if (!columns.state && holds_states(below, place)) columns.state = place;
    }
    for (const std::size_t place : words.take({"state", "status", "up", "connected", "active"})) {
      const auto has_state = [&](const SampledRow& row) {
        return row.cell(place) != "-" && state_in(row.cell(place));
      };
      if (!columns.state && std::ranges::any_of(below, has_state)) columns.state = place;
    }
    if (columns.state) words.take({plain_word(columns.header[*columns.state])});
    if (columns.state) columns.end.reset();
    if (columns.state || columns.end) columns.duration.reset();
  }

  /// Checks what a header has named, and notes what it has not.
  void conclude(const ChangeColumns& columns, SampledRows below) const {
    if (columns.kind ? columns.names.empty() : columns.names.size() < 2) {
      input_.fail("a header names one column time, and those of the vertices from and to");
    }
    if (columns.kind) return;
    Places used = columns.names;
    used.push_back(columns.time.place);
    if (columns.state) used.push_back(*columns.state);
    for (const auto& length : {columns.end, columns.duration}) {
      if (length) used.push_back(length->place);
    }
    std::vector<std::string> ignored;
    for (std::size_t i = 0; i < columns.header.size(); ++i) {
      if (std::ranges::count(used, i) == 0 && !columns.header[i].empty())
        ignored.push_back(in_quotes(columns.header[i]));
    }
    if (!ignored.empty()) input_.note("is the header; contacts ignore " + join_first(ignored, 5));
    if (columns.state && !holds_states(below, *columns.state)) {
      if (plain_word(columns.header[*columns.state]) == "status")
        input_.fail("does status say whether a link is up? If so, call it state; if not, other");
      input_.note(fmt::format("is the header; {} says whether a link is up",
                              in_quotes(columns.header[*columns.state])));
    }
  }

  ChangeColumns without_header(SampledRows rows, std::size_t titles) {
    input_.move_to(rows[0].offset);
    if (change_kind(rows[0].cell(1))) return {.names = {}, .kind = 1, .further_names = 2};
    if (has_three_columns_) return {};
    if (std::ranges::any_of(rows, [](const SampledRow& row) {
          return row.cell(1) == "CONN" && state_in_word(row.cell(4));
        })) {
      return {.names = {2, 3}, .state = 4, .dialect = ChangeColumns::Dialect::one};
    }
    for (std::string_view above = input_.text().substr(0, rows[0].offset); !above.empty();) {
      input_.move_to(above);
      if (auto columns = named_by_comment(trim(take_line(above)), rows)) return *columns;
    }
    input_.move_to(rows[0].offset);
    if (rows[0].times.empty() && rows.size() > 1 && !rows[1].times.empty()) {
      input_.fail("if this is a header, call its columns time, from and to; else it needs a time");
    }
    Places states;
    for (std::size_t i = 0; i < std::min<std::size_t>(rows[0].cells.size(), 8); ++i) {
      if (rows[0].cells.size() > 3 && holds_states(rows, i)) states.push_back(i);
    }
    return read_unnamed_columns(
        input_, titles, states.size() == 1 ? std::optional(states[0]) : std::nullopt, graph_);
  }

  std::optional<ChangeColumns> named_by_comment(std::string_view line, SampledRows rows) const {
    if (take_while(line, [](char c) { return c == '#' || c == '%' || c == '/'; }).empty())
      return std::nullopt;
    if (auto columns = konect_columns(line, rows[0])) return columns;
    // As in "Columns: from, to, time".
    line.remove_prefix(line.find(':') + 1);
    std::vector<std::string> cells;
    const std::size_t separator = line.find_first_of(",;|\t");
    if (separator == line.npos) {
      for (std::string_view word; !(word = take_word(line)).empty();) cells.emplace_back(word);
    } else {
      for (const std::string_view cell : split(trim(line), line[separator]))
        cells.emplace_back(trim(cell));
    }
    for (std::string& cell : cells)
      std::erase_if(cell, [](char c) { return c == '"' || c == '<' || c == '>'; });
    std::optional<ChangeColumns> columns = named_by(cells, rows, true);
    // A sentence has more words than the rows have cells.
    if (!columns || columns->kind || columns->names.size() != 2 ||
        columns->header.size() > rows[0].cells.size() ||
        !rows[0].has_time_at(columns->time.place)) {
      return std::nullopt;
    }
    input_.note("is a comment, and is taken for the header");
    conclude(*columns, rows);
    columns->header.clear();
    return columns;
  }

  /// Its files begin as in "% sym positive", and their rows are `from to weight time`.
  std::optional<ChangeColumns> konect_columns(std::string_view line, const SampledRow& row) const {
    const std::string_view shape = take_word(line);
    const std::string_view weights = take_word(line);
    if ((shape != "sym" && shape != "asym" && shape != "bip") || !take_word(line).empty())
      return std::nullopt;
    if (row.cells.size() < 4) input_.fail("this KONECT network has no times; give it as --graph");
    if (shape == "bip") {
      input_.fail(
          "both sides of a bipartite KONECT network are numbered from 1; give one side other "
          "names, and put `from to weight time` in place of this line");
    }
    ChangeColumns columns{.time = {3}, .names = {0, 1}};
    if (weights != "dynamic") return columns;
    columns.state = 2;
    if (shape == "asym") columns.dialect = ChangeColumns::Dialect::directed;
    return columns;
  }

  GraphText& input_;
  const Graph* graph_;
  bool has_three_columns_;
  std::vector<SampledRow> rows_;
};

}  // namespace

ChangeColumns find_change_columns(GraphText& input, const Graph* graph, bool has_three_columns) {
  return ColumnFinder(input, graph, has_three_columns).find();
}

}  // namespace locus
