#pragma once

#include "locus/harness/experiments/sweep/plots.hpp"

namespace locus {

/// What a [[plot]] table may say.
const std::vector<std::string>& plot_keys();

/// The tables' plots. Without any, the experiment's main measures against each axis.
std::vector<PlotRequest> read_plots(const Sweep& sweep, const std::vector<std::string>& columns,
                                    std::vector<Settings> tables);

/// The same before any row has run, only to find mistakes. The checker may yet bring any column.
void check_plots(const Sweep& sweep, std::vector<Settings> tables);

}  // namespace locus
