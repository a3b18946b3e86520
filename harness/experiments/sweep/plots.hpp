#pragma once

#include "locus/harness/experiments/sweep/results.hpp"
#include "locus/harness/output/plot.hpp"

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

/// A point for each setting, with a series for each combination of the axes that x does not follow.
/// Only repetitions are averaged.
Plot draw_plot(const Sweep& sweep, const Results& results, const PlotRequest& request);

}  // namespace locus
