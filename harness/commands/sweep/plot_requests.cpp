#include "locus/harness/commands/sweep/plot_requests.hpp"

#include <algorithm>

#include "locus/models/base/text.hpp"

namespace locus {
namespace {

PlotRequest read_plot(const std::vector<std::string>& columns, Settings& table) {
  const auto parse = [&](const char* key, const std::string& text) {
    try {
      return parse_formula(columns, text);
    } catch (const InputError& error) {
      table.fail(key, error.what());
    }
  };
  PlotRequest plot{.x = parse("x", table.required_text("x"))};
  if (!table.has("y")) table.required_text("y");
  std::vector<std::string> ys = table.texts("y");
  for (std::string& y : ys) y = plot.ys.emplace_back(parse("y", y)).name;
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

/// Until the checker has run, a measure's name may be all up to the next `/` or closing bracket.
std::string_view possible_measure(std::string_view text) {
  std::size_t end = 0;
  for (int depth = 0; end < text.size() && (depth > 0 || (text[end] != '/' && text[end] != ')'));
       ++end) {
    depth += static_cast<int>(text[end] == '(') - static_cast<int>(text[end] == ')');
  }
  return trim(text.substr(0, end));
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
        for (auto at = quantity.find(checker_prefix); at != std::string::npos;
             at = quantity.find(checker_prefix, at + 1)) {
          columns.emplace_back(possible_measure(std::string_view(quantity).substr(at)));
        }
      }
    }
  }
  read_plots(sweep, columns, std::move(tables));
}

}  // namespace locus
