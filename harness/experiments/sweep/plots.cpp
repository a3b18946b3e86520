#include "locus/harness/experiments/sweep/plots.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <set>

#include "locus/harness/experiments/sweep/axis_names.hpp"
#include "locus/harness/options/units.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

using Cells = std::vector<std::string_view>;

struct Amount {
  double value = 0;
  std::string_view unit;
};

std::optional<Amount> amount_in(std::string_view cell) {
  if (const auto number = to_number(cell)) return Amount{*number};
  if (cell == "yes" || cell == "no") return Amount{cell == "yes" ? 1.0 : 0.0};
  if (cell.find_first_of("0123456789.") != 0) return std::nullopt;
  try {
    if (cell.ends_with('%')) return Amount{100 * parse_share(cell), " (%)"};
    if (cell.ends_with("bit")) return Amount{parse_rate(cell) / 1e6, " (Mbit/s)"};
    return Amount{to_milliseconds(parse_duration(cell)), " (ms)"};
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::optional<double> value_of(const Formula& quantity, const Cells& cells) {
  const double value = quantity.value([&](std::size_t column) -> double {
    const auto amount = amount_in(cells[column]);
    if (!amount) return NAN;
    // Only an axis counts in per cent: 1 - loss must mean what it says.
    return !quantity.is_column && cells[column].ends_with('%') ? amount->value / 100
                                                               : amount->value;
  });
  return std::isnan(value) ? std::nullopt : std::optional(value);
}

/// The runs of one setting, by their place on the axes that repeat it. Rows that differ only in an
/// option that does not apply to them are one run, and count once.
using Runs = std::map<std::vector<std::size_t>, std::pair<double, double>>;

PlotPoint summarise(const Runs& runs) {
  const auto count = static_cast<double>(runs.size());
  PlotPoint point;
  for (const auto& [place, run] : runs) {
    point.x += run.first;
    point.y += run.second;
  }
  point.x /= count;
  point.y /= count;
  double squares = 0;
  for (const auto& [place, run] : runs) squares += (run.second - point.y) * (run.second - point.y);
  if (runs.size() < 2 || squares == 0) return point;
  const double margin = boost::math::quantile(boost::math::students_t(count - 1), 0.975) *
                        std::sqrt(squares / (count - 1) / count);
  point.low = point.y - margin;
  point.high = point.y + margin;
  return point;
}

class Plotter {
 public:
  Plotter(const Sweep& sweep, const Results& results, const PlotRequest& request)
      : grid_(sweep.grid), results_(results), request_(request), columns_(results.columns()) {
    for (const char* name : {"control_messages", "retransmitted", "dropped", "duplicated",
                             "corrupted", "packets", "control_bits"}) {
      if (index_of(name) < columns_.size()) network_columns_.push_back(index_of(name));
    }
    const std::size_t status = index_of("status");
    for (std::size_t row = 0; row < grid_.size(); ++row) {
      if (results.has(row) && ran_to_end(results.cells(row)[status])) rows_.push_back(row);
    }
    x_axis_ = find_x_axis();
    name_x_axis();
    choose_series_columns();
  }

  Plot draw() const {
    Plot plot{.title = request_.title, .x = request_.x_axis, .y = request_.y_axis};
    const bool is_numeric = read_x_values(plot);
    std::size_t most_runs = 0;
    std::map<std::string, std::size_t> first_of_name;
    for (const Formula& y : request_.ys) {
      for (auto& [name, points] : gather(y, is_numeric ? nullptr : &plot.categories)) {
        PlotSeries& series = plot.series.emplace_back();
        series.name = request_.ys.size() == 1 ? name : name.empty() ? y.name : name + ": " + y.name;
        series.style = !is_numeric                     ? PlotSeries::Style::bars
                       : y.name.starts_with("proved_") ? PlotSeries::Style::dashed
                                                       : PlotSeries::Style::line;
        // A bound has the colour of what it bounds.
        const std::size_t first =
            first_of_name.try_emplace(name, plot.series.size() - 1).first->second;
        if (series.style == PlotSeries::Style::dashed) series.colour = first;
        for (const auto& [place, runs] : points) {
          series.points.push_back(summarise(runs));
          most_runs = std::max(most_runs, runs.size());
        }
        std::ranges::stable_sort(series.points, {}, &PlotPoint::x);
      }
    }
    plot.note = note_on_letters();
    if (most_runs > 1) {
      plot.note +=
          fmt::format("Means of up to {} runs, with 95% confidence intervals. ", most_runs);
    }
    if (rows_.size() < grid_.size()) {
      plot.note += fmt::format("Left out: {} that did not run to the end. ",
                               counted(grid_.size() - rows_.size(), "row"));
    }
    plot.note += note_on_gaps(request_.x, is_numeric);
    for (const Formula& y : request_.ys) plot.note += note_on_gaps(y, true);
    if (!along_x_.followers.empty()) {
      const std::vector followers(along_x_.followers.begin(), along_x_.followers.end());
      plot.note += fmt::format("Changing with {}: {}.", request_.x.name, join(followers, ", "));
    }
    plot.note = std::string(trim(plot.note));
    return plot;
  }

 private:
  using Series = std::pair<std::string, std::map<std::size_t, Runs>>;

  std::size_t index_of(std::string_view column) const {
    return std::ranges::find(columns_, column) - columns_.begin();
  }

  /// A run on `lockstep` has no network. Its count of 0 packets must not pass for a measurement.
  Cells cells_of(std::size_t row) const {
    Cells cells = results_.cells(row);
    if (engine_column_ >= cells.size() || cells[engine_column_] != "lockstep") return cells;
    for (const std::size_t column : network_columns_) cells[column] = "";
    return cells;
  }

  /// The axis that x is a column of, or else the first along which x changes.
  std::optional<std::size_t> find_x_axis() const {
    const std::size_t count = grid_.axes().size();
    for (std::size_t axis = 0; axis < count; ++axis) {
      if (grid_.axes()[axis].values.size() > 1 &&
          std::ranges::count(grid_.columns_of(axis), columns_[request_.x.column]) > 0) {
        return axis;
      }
    }
    for (std::size_t axis = 0; axis < count; ++axis) {
      if (grid_.axes()[axis].repeats || grid_.axes()[axis].values.size() == 1) continue;
      std::map<std::vector<std::size_t>, std::optional<double>> seen;
      for (const std::size_t row : rows_) {
        std::vector<std::size_t> others = grid_.place(row);
        others[axis] = 0;
        const auto x = value_of(request_.x, cells_of(row));
        if (seen.try_emplace(others, x).first->second != x) return axis;
      }
    }
    return std::nullopt;
  }

  void name_x_axis() {
    if (!x_axis_) return;
    const Axis& axis = grid_.axes()[*x_axis_];
    std::vector<std::string> xs(axis.values.size());
    for (const std::size_t row : rows_) {
      std::string& x = xs[grid_.place(row)[*x_axis_]];
      if (!x.empty()) continue;
      const Cells cells = cells_of(row);
      const std::optional<double> value = value_of(request_.x, cells);
      x = value ? fmt::format("{}", *value) : std::string(cells[request_.x.column]);
    }
    along_x_ = name_axis(axis, columns_[request_.x.column], xs);
    // That a graph's size changes with its number of vertices is no news.
    if (columns_[request_.x.column] == "vertices") {
      for (const char* size : {"graph", "graph.n"}) along_x_.followers.erase(size);
    }
  }

  /// The options that vary along the other axes.
  void choose_series_columns() {
    for (std::size_t axis = 0; axis < grid_.axes().size(); ++axis) {
      if (axis == x_axis_) continue;
      for (const std::string& column : grid_.columns_of(axis)) {
        const std::size_t dot = column.find('.');
        const std::string option = column.substr(0, dot);
        const bool is_spec = option == "graph" || option == "model" || option == "protocol";
        const std::size_t index = index_of(column);
        if ((is_spec && dot != std::string::npos) || index == request_.x.column) continue;
        std::set<std::string> texts;
        for (const std::size_t row : rows_) texts.emplace(cells_of(row)[index]);
        if (texts.size() > 1) series_columns_.push_back({index, is_spec});
      }
    }
  }

  std::string series_name(std::size_t row) const {
    std::vector<std::string> parts;
    if (x_axis_) parts.push_back(along_x_.names[grid_.place(row)[*x_axis_]]);
    const Cells cells = cells_of(row);
    for (const auto& [index, speaks_for_itself] : series_columns_) {
      const std::string text(cells[index]);
      if (!text.empty()) parts.push_back(speaks_for_itself ? text : columns_[index] + " " + text);
    }
    std::erase(parts, "");
    return join(parts, ", ");
  }

  std::string note_on_letters() const {
    std::set<std::string> all(request_.x.legend.begin(), request_.x.legend.end());
    for (const Formula& y : request_.ys) all.insert(y.legend.begin(), y.legend.end());
    return all.empty() ? "" : fmt::format("Here {}. ", join({all.begin(), all.end()}, ", "));
  }

  /// Tells of the rows that have no such quantity, and so no point.
  std::string note_on_gaps(const Formula& quantity, bool is_numeric) const {
    constexpr std::size_t most_named = 4;
    std::size_t count = 0;
    std::set<std::string> series;
    for (const std::size_t row : rows_) {
      const Cells cells = cells_of(row);
      if (is_numeric ? value_of(quantity, cells).has_value() : !cells[quantity.column].empty()) {
        continue;
      }
      ++count;
      series.insert(series_name(row));
    }
    if (count == 0) return "";
    const bool names = series.size() <= most_named && !series.contains("");
    return fmt::format(
        "Left out: {} with no {}{}. ", counted(count, "row"), quantity.name,
        names ? " (" + join(std::vector(series.begin(), series.end()), "; ") + ")" : "");
  }

  /// Labels the x axis, and returns whether all its values are numbers.
  bool read_x_values(Plot& plot) const {
    bool is_numeric = true;
    std::string_view unit;
    for (const std::size_t row : rows_) {
      const std::string_view cell = cells_of(row)[request_.x.column];
      const auto amount = amount_in(cell);
      is_numeric &= cell.empty() || amount.has_value();
      if (amount && !amount->unit.empty() && request_.x.is_column) unit = amount->unit;
    }
    if (plot.x.label.empty()) plot.x.label = request_.x.name + std::string(unit);
    plot.x.log &= is_numeric;
    return is_numeric;
  }

  std::vector<Series> gather(const Formula& y, std::vector<std::string>* categories) const {
    std::vector<Series> all;
    std::map<std::string, std::size_t> series_of;
    for (const std::size_t row : rows_) {
      const Cells cells = cells_of(row);
      const std::string_view word = cells[request_.x.column];
      std::optional<double> x = value_of(request_.x, cells);
      if (categories != nullptr && !word.empty()) {
        x = static_cast<double>(std::ranges::find(*categories, word) - categories->begin());
        if (std::ranges::count(*categories, word) == 0) categories->emplace_back(word);
      }
      const std::optional<double> value = value_of(y, cells);
      if (!x || !value) continue;

      const auto [found, is_new] = series_of.try_emplace(series_name(row), all.size());
      if (is_new) all.emplace_back().first = found->first;
      std::vector<std::size_t> place = grid_.place(row);
      Runs& runs = all[found->second].second[x_axis_ ? place[*x_axis_] : 0];
      for (std::size_t axis = 0; axis < place.size(); ++axis) {
        if (!grid_.axes()[axis].repeats) place[axis] = 0;
      }
      runs.try_emplace(place, *x, *value);
    }
    return all;
  }

  struct SeriesColumn {
    std::size_t index;
    bool speaks_for_itself;
  };

  const Grid& grid_;
  const Results& results_;
  const PlotRequest& request_;
  std::vector<std::string> columns_;
  std::size_t engine_column_ = index_of("engine_used");
  std::vector<std::size_t> network_columns_;
  /// Those that ran to the end.
  std::vector<std::size_t> rows_;
  std::optional<std::size_t> x_axis_;
  AxisNames along_x_;
  std::vector<SeriesColumn> series_columns_;
};

}  // namespace

Plot draw_plot(const Sweep& sweep, const Results& results, const PlotRequest& request) {
  return Plotter(sweep, results, request).draw();
}

}  // namespace locus
