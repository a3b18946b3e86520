#pragma once

#include "locus/harness/experiments/sweep/formula.hpp"
#include "locus/harness/experiments/sweep/results.hpp"
#include "locus/harness/output/plot.hpp"

namespace locus {

struct PlotRequest {
  std::string title;
  Formula x;
  std::vector<Formula> ys;
  PlotAxis x_axis;
  PlotAxis y_axis;
};

/// A point for each setting, with a series for each combination of the axes that x does not follow.
/// Only repetitions are averaged.
Plot draw_plot(const Sweep& sweep, const Results& results, const PlotRequest& request);

}  // namespace locus
