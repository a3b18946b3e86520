#include "locus/harness/commands/sweep/plot_requests.hpp"

#include <algorithm>

#include "locus/models/base/text.hpp"

namespace locus {
namespace {

std::size_t find_column(const std::vector<std::string>& columns, std::string_view given) {
  auto found = std::ranges::find(columns, trim(given));
  // The sweep's own `error` is words, so a plot means the checker's.
  const auto measured = std::ranges::find(columns, std::string(checker_prefix) + "error");
  if (trim(given) == "error" && measured != columns.end()) found = measured;
  std::string name = lower_case(trim(given));
  std::ranges::replace(name, '-', '_');
  if (found == columns.end()) found = std::ranges::find(columns, name);
  if (found != columns.end()) return found - columns.begin();
  const std::string advice = suggestion(name, columns);
  throw InputError("the results have no column {}{}", in_quotes(trim(given)),
                   advice.empty() ? "; they have " + join(columns, ", ") +
                                        ", and measures.NAME for each measure of the checker"
                                  : advice);
}

Quantity parse_quantity(const std::vector<std::string>& columns, const std::string& text) {
  const std::size_t slash = text.find('/');
  Quantity quantity{std::string(trim(text)), find_column(columns, text.substr(0, slash))};
  if (slash != std::string::npos) quantity.divisor = find_column(columns, text.substr(slash + 1));
  return quantity;
}

PlotRequest read_plot(const std::vector<std::string>& columns, Settings& table) {
  const auto parse = [&](const char* key, const std::string& text) {
    try {
      return parse_quantity(columns, text);
    } catch (const InputError& error) {
      table.fail(key, error.what());
    }
  };
  PlotRequest plot{.x = parse("x", table.required_text("x"))};
  if (!table.has("y")) table.required_text("y");
  const std::vector<std::string> ys = table.texts("y");
  for (const std::string& y : ys) plot.ys.push_back(parse("y", y));
  plot.x_axis = {table.text("x-label").value_or(""), table.flag("log-x")};
  plot.y_axis = {table.text("y-label").value_or(join(ys, ", ")), table.flag("log-y")};
  plot.title = table.text("title").value_or(plot.y_axis.label + " against " + plot.x.name);
  return plot;
}

/// Whether each setting gives the parameter, such as `graph.n`.
bool is_always_given(const Axis& axis, const std::string& column) {
  const std::size_t dot = column.find('.');
  return std::ranges::all_of(axis.values, [&](const std::vector<Assignment>& setting) {
    const auto given = std::ranges::find(setting, column.substr(0, dot), &Assignment::column);
    return given != setting.end() &&
           lower_case(given->value).find(column.substr(dot + 1) + '=') != std::string::npos;
  });
}

/// The column that best tells an axis's values apart.
std::string natural_x(const Grid& grid, std::size_t axis) {
  const std::vector<std::string>& columns = grid.columns_of(axis);
  const auto parameter = std::ranges::find_if(columns, [&](const std::string& column) {
    return (column.starts_with("graph.") || column.starts_with("model.")) &&
           is_always_given(grid.axes()[axis], column);
  });
  if (parameter != columns.end()) return *parameter;
  return columns.front();
}

}  // namespace

const std::vector<std::string>& plot_keys() {
  static const std::vector<std::string> keys{"x",       "y",     "title", "x-label",
                                             "y-label", "log-x", "log-y"};
  return keys;
}

std::vector<PlotRequest> read_plots(const Sweep& sweep, const std::vector<std::string>& columns,
                                    std::vector<Settings> tables) {
  if (tables.empty()) {
    const Grid& grid = sweep.grid;
    std::vector<std::string> xs;
    for (std::size_t axis = 0; axis < grid.axes().size(); ++axis) {
      if (grid.axes()[axis].values.size() > 1 && !grid.columns_of(axis).empty()) {
        xs.push_back(natural_x(grid, axis));
      }
    }
    // Protocols are better compared as series.
    if (xs.size() > 1) std::erase(xs, "protocol");
    if (xs.empty()) xs.emplace_back("vertices");
    std::vector<std::string> ys = sweep.experiment.plotted;
    std::ranges::copy_if(columns, std::back_inserter(ys), [](const std::string& column) {
      return column.starts_with(checker_prefix) && column.find('/') == std::string::npos;
    });
    const bool has_network = std::ranges::any_of(
        std::array{"delay", "jitter", "loss", "rate", "synchronizer", "links", "link_delay"},
        [&](const char* option) { return std::ranges::count(columns, option) > 0; });
    if (has_network && std::ranges::count(columns, "packets") > 0) {
      ys.insert(ys.end(), {"virtual_ms", "packets"});
    }
    for (const std::string& x : xs) {
      for (const std::string& y : ys) tables.push_back({{"x", x}, {"y", y}});
    }
  }
  std::vector<PlotRequest> plots;
  plots.reserve(tables.size());
  for (Settings& table : tables) plots.push_back(read_plot(columns, table));
  return plots;
}

void check_plots(const Sweep& sweep, std::vector<Settings> tables) {
  std::vector<std::string> columns = result_columns(sweep);
  for (Settings& table : tables) {
    for (const char* axis : {"x", "y"}) {
      for (const std::string& quantity : table.texts(axis)) {
        for (const std::string_view part : split(quantity, '/')) {
          if (trim(part).starts_with(checker_prefix)) columns.emplace_back(trim(part));
        }
      }
    }
  }
  read_plots(sweep, columns, std::move(tables));
}

}  // namespace locus
