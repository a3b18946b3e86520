#pragma once

#include "locus/harness/output/plot.hpp"
#include "locus/harness/experiments/sweep/results.hpp"

namespace locus {

/// A column, or the quotient of two, as in `packets / rounds`.
struct Quantity {
  std::string name;
  std::size_t column = 0;
  std::optional<std::size_t> divisor;
};

struct PlotRequest {
  std::string title;
  Quantity x;
  std::vector<Quantity> ys;
  PlotAxis x_axis;
  PlotAxis y_axis;
};

/// What a [[plot]] table may say.
const std::vector<std::string>& plot_keys();

/// The tables' plots. Without any, the experiment's main measures against each axis.
std::vector<PlotRequest> read_plots(const Sweep& sweep, const std::vector<std::string>& columns,
                                    std::vector<Settings> tables);

/// The same before any row has run, only to find mistakes. The checker may yet bring any column.
void check_plots(const Sweep& sweep, std::vector<Settings> tables);

/// A point for each setting, with a series for each combination of the axes that x does not follow.
/// Only repetitions are averaged.
Plot draw_plot(const Sweep& sweep, const Results& results, const PlotRequest& request);

}  // namespace locus
