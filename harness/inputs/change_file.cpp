#include "locus/harness/inputs/change_file.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <memory>
#include <utility>

#include "locus/actors/faults/change_generators.hpp"
#include "locus/harness/inputs/change_columns.hpp"
#include "locus/harness/inputs/change_rows.hpp"
#include "locus/harness/inputs/table_values.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/formats/graph_builder.hpp"
#include "locus/models/formats/name_checks.hpp"
#include "locus/models/formats/numeric_columns.hpp"

namespace locus {
namespace {

/// The order of day and month in which all the dates exist.
DateOrder find_date_order(GraphText& input, const ChangeColumns& columns) {
  using enum DateOrder;
  std::optional<std::pair<std::size_t, std::string>> doubtful;
  ChangeRows rows(input);
  for (std::size_t row = 0; rows.next(); ++row) {
    if (row < columns.skipped_rows) continue;
    for (const TimeColumn& column : {columns.time, columns.end.value_or(columns.time)}) {
      const std::string_view cell = rows.cell(column.place);
      // Only a date that ends in its year has an order to find.
      if (row == columns.skipped_rows && cell.find_first_of("/-") > 2) return day_first;
      const auto one_way = to_date(cell, day_first);
      const auto other_way = to_date(cell, month_first);
      if (one_way.has_value() != other_way.has_value()) return one_way ? day_first : month_first;
      if (one_way && !doubtful && one_way->seconds != other_way->seconds)
        doubtful.emplace(input.offset(), cell);
    }
  }
  if (!doubtful) return day_first;
  input.move_to(doubtful->first);
  input.fail(fmt::format("does {} have the day or the month first? Write dates as in 2024-01-31",
                         in_quotes(doubtful->second)));
}

class ChangeReader {
 public:
  ChangeReader(ChangeFile& file, GraphText& input, const Graph* graph, bool has_three_columns)
      : file_(file),
        input_(input),
        graph_(graph),
        has_three_columns_(has_three_columns),
        columns_(find_change_columns(input, graph, has_three_columns)),
        date_order_(find_date_order(input, columns_)),
        rows_(input),
        builder_(input),
        names_(input, builder_),
        numbers_(input, rows_.table()) {}

  void read() {
    using enum ChangeFile::Contacts;
    if (!columns_.kind) {
      file_.contacts = columns_.state                      ? states
                       : columns_.end || columns_.duration ? spells
                                                           : sightings;
    }
    for (std::size_t row = 0; row < columns_.skipped_rows; ++row) rows_.next();
    while (rows_.next()) {
      if (!is_passed_over()) read_row();
    }
    if (file_.rows.empty()) throw InputError("{}: there are no changes in it", input_.source());
    if (!has_three_columns_) {
      names_.finish();
      numbers_.finish();
    }
    settle_times();
    file_.names = builder_.finish().labels().names;
  }

 private:
  using Form = WrittenTime::Form;

  bool is_passed_over() {
    // Files that were joined end to end repeat their header.
    if (std::ranges::equal(rows_.cells(), columns_.header)) return true;
    if (columns_.dialect != ChangeColumns::Dialect::one || rows_.cell(1) == "CONN") return false;
    constexpr std::array message_events{"C", "S", "DE", "A", "DR", "R"};
    if (std::ranges::count(message_events, rows_.cell(1)) == 0)
      input_.fail(in_quotes(rows_.cell(1)) +
                  " is not CONN, or another of the ONE simulator's events");
    if (!std::exchange(has_noted_messages_, true))
      input_.note("is about a message; such events are skipped");
    return true;
  }

  void read_row() {
    if (file_.rows.size() == most_changes)
      throw Refusal("{} has over {} rows", input_.source(), with_commas(most_changes));
    ChangeFile::Row& row = file_.rows.emplace_back();
    row.line = rows_.table().line();
    row.time = row.end = read_moment(columns_.time);
    if (columns_.end) row.end = read_moment(*columns_.end);
    if (row.end < row.time) input_.fail("this contact ends before it starts");
    if (columns_.duration) {
      const WrittenTime length = read_time(*columns_.duration);
      if (length.is_text_date()) input_.fail("a duration cannot be a date");
      has_plain_duration_ |= length.form == Form::number;
      row.end = length.value;
    }
    if (columns_.kind) {
      const std::optional<Change::Kind> kind = change_kind(rows_.cell(*columns_.kind));
      if (!kind)
        input_.fail(in_quotes(rows_.cell(*columns_.kind)) +
                    " is not add-edge, remove-edge, join or leave");
      row.kind = *kind;
    } else if (columns_.header.empty() && columns_.time.place == 0 && change_kind(rows_.cell(1))) {
      input_.fail(
          "some rows are changes, with a kind of add-edge, remove-edge, join or leave, and some "
          "are not");
    }
    read_names(row);
    if (columns_.state) read_state(row);
  }

  WrittenTime read_time(const TimeColumn& column) {
    const std::string_view cell = rows_.cell(column.place);
    std::optional<WrittenTime> time = rows_.time_in(cell, date_order_);
    if (!time || (time->value < 0 && !time->is_text_date())) {
      input_.fail(fmt::format(
          "{} is not a round, a time such as 2.5 or 10ms, or a date such as 2024-01-31 08:15{}",
          in_quotes(cell),
          columns_.header.empty() ? "; a row is TIME KIND VERTEX..., or TIME U V" : ""));
    }
    if (column.has_dates && !time->is_text_date() && time->value < earliest_date) {
      input_.fail(in_quotes(cell) +
                  " is no date in seconds since 1970; write dates as in 2024-01-31, "
                  "or give the column a unit, as in time_days");
    }
    if (time->form == Form::number) numbers_.read(column.place, cell);
    if (time->form == Form::number && column.unit)
      time = {time->value * *column.unit, Form::with_unit};
    if (time->form == Form::with_unit && !file_.line_with_unit)
      file_.line_with_unit = rows_.table().line();
    return *time;
  }

  double read_moment(const TimeColumn& column) {
    const WrittenTime time = read_time(column);
    if (!first_) first_ = time;
    if (time.form != first_->form && (time.is_text_date() || first_->is_text_date())) {
      input_.fail(fmt::format(
          "{} is not written as the first time is: all must be dates, and all or none have a zone",
          in_quotes(rows_.cell(column.place))));
    }
    return time.value;
  }

  void read_names(ChangeFile::Row& row) {
    named_.clear();
    const auto add = [&](std::size_t column) {
      if (!rows_.cell(column).empty()) named_.push_back(vertex(rows_.cell(column)));
    };
    std::ranges::for_each(columns_.names, add);
    // A join's neighbours may run on past the header. A contact's further cells are of no use.
    for (std::size_t i = columns_.further_names; columns_.kind && i < rows_.cells().size(); ++i)
      add(i);
    const std::size_t wanted = row.kind == Change::Kind::leave ? 1 : 2;
    if (row.kind == Change::Kind::join ? named_.empty() : named_.size() != wanted) {
      input_.fail(fmt::format("this row names {}, and should name {}",
                              counted(named_.size(), "vertex", "vertices"), wanted));
    }
    row.ends = {named_[0], named_.back()};
    if (columns_.kind) file_.others.emplace_back(named_.begin() + 1, named_.end());
  }

  Vertex vertex(std::string_view name) {
    if (const auto known = builder_.find(name)) return *known;
    // The graph's own names have been checked with it.
    if (!has_three_columns_ && (graph_ == nullptr || !graph_->find_vertex(name)))
      names_.check_new(name);
    return builder_.find_or_add(name);
  }

  void read_state(ChangeFile::Row& row) {
    const std::string_view cell = rows_.cell(*columns_.state);
    const std::optional<bool> is_up = state_in(cell);
    if (!is_up) input_.fail(in_quotes(cell) + " is not a link's state, such as up or down");
    row.kind = *is_up ? Change::Kind::add_edge : Change::Kind::remove_edge;
    if (columns_.dialect == ChangeColumns::Dialect::directed) row.lane = row.ends.from;
    if (columns_.dialect == ChangeColumns::Dialect::one)
      row.lane = interfaces_.emplace(rows_.cell(5), interfaces_.size()).first->second;
  }

  /// How many of the dates' plain units make a second. Only one choice puts a date between 1985 and
  /// 2100, and the digits of one such as 202401310815 fit none.
  double parts_of_second(const ChangeFile::Row& earliest) const {
    if (has_three_columns_ || first_->form != Form::number || earliest.time < 1e10) return 1;
    for (const double parts : {1e3, 1e6, 1e9}) {
      if (earliest.time >= 4.8e8 * parts && earliest.time <= 4.1e9 * parts) return parts;
    }
    throw InputError(
        "{}: {:.0f} is no date in seconds, milliseconds, microseconds or nanoseconds since 1970; "
        "give the unit in a header, as in time_ms, or write dates as in 2024-01-31 08:15",
        file_.origin(earliest.line), earliest.time);
  }

  /// Counts dates from the first, in seconds, and turns durations into ends.
  void settle_times() {
    const ChangeFile::Row earliest = std::ranges::min(file_.rows, {}, &ChangeFile::Row::time);
    const bool has_dates = first_->is_text_date() || earliest.time >= earliest_date;
    const double parts = parts_of_second(earliest);
    if (parts > 1 && has_plain_duration_) {
      throw InputError(
          "{}: the times are finer than seconds, so what is the unit of the durations? Call their "
          "column duration_ms or duration_s",
          input_.source());
    }
    if (parts > 1) {
      file_.notes.push_back(fmt::format("has times in {}seconds since 1970", parts == 1e3 ? "milli"
                                                                             : parts == 1e6
                                                                                 ? "micro"
                                                                                 : "nano"));
    }
    // The days from 1900 to 2000, and to 2050.
    const auto is_serial_day = [](const ChangeFile::Row& it) {
      return it.time > 36526 && it.time < 54789;
    };
    if (first_->form == Form::number && std::ranges::all_of(file_.rows, is_serial_day)) {
      file_.notes.emplace_back(
          "has times that are read as seconds or rounds; if they are a spreadsheet's dates, give "
          "their columns a unit, as in time_days");
    }
    const auto settled = [&](double time) {
      if (!has_dates) return time;
      time = (time - earliest.time) / parts;
      // A date in seconds has no room for finer digits, which would only blur the tick.
      return has_three_columns_ ? time : std::round(time * 1e6) / 1e6;
    };
    for (ChangeFile::Row& row : file_.rows) {
      row.time = settled(row.time);
      row.end = columns_.duration ? row.time + row.end : settled(row.end);
    }
  }

  ChangeFile& file_;
  GraphText& input_;
  const Graph* graph_;
  bool has_three_columns_;
  ChangeColumns columns_;
  DateOrder date_order_;
  ChangeRows rows_;
  GraphBuilder builder_;
  NameChecks names_;
  NumericColumns numbers_;
  std::vector<Vertex> named_;
  std::map<std::string, std::uint32_t> interfaces_;
  std::optional<WrittenTime> first_;
  bool has_plain_duration_ = false;
  bool has_noted_messages_ = false;
};

}  // namespace

std::string ChangeFile::origin(std::size_t line) const {
  return fmt::format("{}:{}", source_name(path), line);
}

Moment ChangeFile::moment(double time, std::size_t line, bool by_round) const {
  if (by_round && (line_with_unit || time != std::floor(time))) {
    throw InputError("{}: a round-style protocol sees changes by round; give a whole number",
                     origin(line_with_unit.value_or(line)));
  }
  if (time > (by_round ? static_cast<double>(latest_round) : 1e9))
    throw InputError("{}: that is later than any run can go", origin(line));
  return std::llround(by_round ? time : time * 1e9);
}

const ChangeFile& read_change_file(Settings& settings, const Graph* graph, Monitor& monitor) {
  // Beside a graph, the option has no effect until somebody asks for the changes.
  const std::string path = graph == nullptr ? settings.required_text("changes")
                                            : settings.entries().at("changes").values.back();
  const bool has_three_columns = settings.choice("contact-columns", {"three", "all"}) == 0;
  std::shared_ptr<const ChangeFile>& kept = settings.environment.changes;
  if (kept && kept->path == path) return *kept;
  const auto file = std::make_shared<ChangeFile>(ChangeFile{path});
  const std::string text = settings.environment.input.read(path, monitor);
  GraphText input(text, source_name(path), &file->notes, monitor);
  ChangeReader(*file, input, graph, has_three_columns).read();
  if (has_three_columns && file->contacts) {
    file->notes.emplace_back(
        "is read as in a scenario before version 3: without a header the time is first, and "
        "further columns are ignored");
  }
  for (std::string& note : file->notes) note = fmt::format("{} {}", source_name(path), note);
  return *(kept = file);
}

std::vector<NamedChange> named_changes(const ChangeFile& file, bool by_round) {
  std::vector<NamedChange> changes;
  changes.reserve(file.rows.size());
  for (const ChangeFile::Row& row : file.rows) {
    std::vector<std::string> others;
    for (const Vertex other : file.others[changes.size()]) others.push_back(file.names[other]);
    changes.push_back({row.kind, file.moment(row.time, row.line, by_round),
                       file.names[row.ends.from], std::move(others), file.origin(row.line)});
  }
  return changes;
}

}  // namespace locus
