#include "locus/harness/inputs/unnamed_columns.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include "locus/harness/inputs/change_rows.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

/// From so many rows on, a pattern is no accident.
constexpr std::size_t telling_rows = 20;

/// As in 1,500,000,000. It cannot be read, but no other column should be taken in its place.
bool is_grouped_date(std::string_view cell) {
  const std::size_t mark = cell.find_first_not_of("0123456789");
  return cell.size() >= 13 && mark <= 3 && cell[cell.size() - 4] == cell[mark] &&
         cell[cell.size() - 8] == cell[mark] &&
         cell.find_first_not_of("0123456789,. '") == cell.npos;
}

/// What the values of one column look like. A few faulty cells do not change the picture, and so
/// are reported later as what they are.
struct ColumnShape {
  std::size_t place = 0;
  std::size_t rows = 0;
  std::size_t times = 0;
  std::size_t dates = 0;
  /// Times that nobody would call a vertex by, such as 0.5, -1 or 10ms.
  std::size_t odd_names = 0;
  /// Cells that repeat the one to their left.
  std::size_t repeats = 0;
  double first = 0;
  double last = 0;
  double largest = 0;
  bool is_sorted = true;
  bool is_in_graph = true;

  bool has_times() const { return times > 0 && 2 * times >= rows; }
  bool has_dates() const { return 2 * dates > rows; }
  bool rises() const { return is_sorted && last > first; }

  void add(const ChangeRows& table, const Graph* graph) {
    constexpr std::size_t enough_rows = 1000;
    const std::string_view cell = table.cell(place);
    // A column of words stays one.
    if (++rows > enough_rows && times == 0) return;
    if (graph != nullptr && rows <= enough_rows && is_in_graph)
      is_in_graph = graph->find_vertex(cell).has_value();
    if (place > 0 && cell == table.cell(place - 1)) ++repeats;
    const std::optional<WrittenTime> time = table.time_in(cell);
    if (!time && is_grouped_date(cell)) {
      for (std::size_t* count : {&times, &dates, &odd_names}) ++*count;
    }
    if (!time) return;
    if (times++ == 0) first = last = time->value;
    is_sorted &= time->value >= last;
    last = time->value;
    largest = std::max(largest, last);
    if (time->is_text_date() || last >= earliest_date) ++dates;
    if (time->is_text_date() || last < 0 || last != std::floor(last)) ++odd_names;
  }
};

/// One way to read the rows.
struct ContactReading {
  const ColumnShape* time;
  const ColumnShape* from;
  const ColumnShape* to;

  /// Near 1 if the numbers of the two ends go about equally high.
  double likeness() const {
    if (!from->has_times() || !to->has_times()) return 1;
    const auto [low, high] = std::minmax(from->largest, to->largest);
    return (low + 2) / (high + 2);
  }

  bool has_time_first() const { return time->place < from->place; }

  /// Whether it takes what is plainly a time for a vertex, or leaves the only dates unused for no
  /// good reason.
  bool is_strained(const std::vector<ColumnShape>& shapes) const {
    return from->has_dates() != to->has_dates() || from->odd_names + to->odd_names > 0 ||
           (!time->has_dates() && !from->has_dates() && !(has_time_first() && time->is_sorted) &&
            std::ranges::any_of(shapes, &ColumnShape::has_dates));
  }

  /// Whether its vertices look more like vertices: they are alike, or never meet themselves.
  bool has_better_names(const ContactReading& other) const {
    if (likeness() > 2 * other.likeness()) return true;
    return other.likeness() <= 2 * likeness() && to->repeats == 0 && other.to->repeats >= 3;
  }

  /// The time first is the usual order, and wins a tie if the rows are sorted by it.
  bool beats(const ContactReading& other) const {
    if (other.has_better_names(*this)) return false;
    const bool has_better = has_better_names(other);
    if (time->has_dates() != other.time->has_dates() && !from->has_dates())
      return time->has_dates() && (has_better || has_time_first());
    if (has_time_first()) {
      return has_better ? time->is_sorted || !other.time->rises() || time->rows >= telling_rows
                        : time->is_sorted;
    }
    return has_better && !other.time->is_sorted && (time->rises() || time->rows >= telling_rows);
  }

  /// As a header would put it.
  std::string words(std::size_t width, std::optional<std::size_t> state) const {
    std::vector<std::string> words(width, "other");
    words[time->place] = "time";
    words[from->place] = "from";
    words[to->place] = "to";
    if (state) words[*state] = "state";
    return join(words, " ");
  }
};

std::vector<ContactReading> likely_readings(const std::vector<ColumnShape>& shapes) {
  std::vector<ContactReading> readings;
  if (shapes[0].has_times()) readings.push_back({shapes.data(), &shapes[1], &shapes[2]});
  const bool may_be_ends = shapes[0].is_in_graph && shapes[1].is_in_graph &&
                           (shapes[0].has_times() == shapes[1].has_times() || readings.empty());
  for (std::size_t i = 2; may_be_ends && i < shapes.size(); ++i) {
    if (shapes[i].has_times()) readings.push_back({&shapes[i], shapes.data(), &shapes[1]});
  }
  const auto is_strained = [&](const ContactReading& it) { return it.is_strained(shapes); };
  if (!std::ranges::all_of(readings, is_strained)) std::erase_if(readings, is_strained);
  return readings;
}

}  // namespace

ChangeColumns read_unnamed_columns(GraphText& input, std::size_t titles,
                                   std::optional<std::size_t> state, const Graph* graph) {
  constexpr std::size_t most_columns = 8;
  ChangeRows rows(input);
  for (std::size_t row = 0; row <= titles; ++row) rows.next();
  const std::size_t start = input.offset();
  const std::size_t width = std::clamp<std::size_t>(rows.cells().size(), 3, most_columns);
  const bool has_more = rows.cells().size() > (state ? 4 : 3);
  std::vector<ColumnShape> shapes;
  for (std::size_t place = 0; place < width; ++place) {
    if (place != state) shapes.push_back({place});
  }
  do {
    for (ColumnShape& shape : shapes) shape.add(rows, graph);
  } while (rows.next());
  input.move_to(start);

  std::vector<ContactReading> readings = likely_readings(shapes);
  if (readings.empty()) readings.push_back({shapes.data(), &shapes[1], &shapes[2]});
  const auto best = std::ranges::find_if(readings, [&](const ContactReading& reading) {
    return std::ranges::all_of(readings, [&](const ContactReading& other) {
      return &other == &reading || reading.beats(other);
    });
  });
  if (best == readings.end()) {
    std::vector<std::string> headers;
    headers.reserve(readings.size());
    for (const ContactReading& it : readings) headers.push_back('`' + it.words(width, state) + '`');
    input.fail(fmt::format(
        "these rows can be read in several ways, so which is the time? Put a header above them: "
        "{}{}",
        join(headers, " or "),
        has_more ? "; it may also name a duration, or a start and an end" : ""));
  }
  if (readings.size() > 1 || best->time != shapes.data() || has_more) {
    input.note(fmt::format("has no header above it; the columns are read as `{}`",
                           best->words(width, state)));
  }
  return {
      .time = {best->time->place}, .names = {best->from->place, best->to->place}, .state = state};
}

}  // namespace locus
