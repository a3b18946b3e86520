#pragma once

#include <set>
#include <string>
#include <vector>

#include "locus/harness/inputs/grid.hpp"

namespace locus {

/// How the settings of the axis that a plot's x follows fall into series.
struct AxisNames {
  /// By setting. Those with one name differ only in x, and in the `followers`.
  std::vector<std::string> names;
  /// The columns that change in step with x, as p does in graphs of one mean degree.
  std::set<std::string> followers;
};

/// `xs` has each setting's x as text, which is empty where it has none.
AxisNames name_axis(const Axis& axis, const std::string& x_column,
                    const std::vector<std::string>& xs);

}  // namespace locus
