#pragma once

#include <optional>
#include <string>
#include <vector>

#include "locus/models/statistics/judge.hpp"

namespace locus {

/// A line for each row: a bar as long as the sampled frequency, with a mark at the exact one.
std::string frequency_chart(const std::vector<Frequency>& rows);

struct CurvePoint {
  std::uint32_t iterations = 0;
  double total_variation = 0;
  /// What has been proved of the true total variation after so many iterations.
  std::optional<double> bound;
};

/// A line for each point: a bar for the total variation on a logarithmic scale, with marks at the
/// noise floor and at the bound.
std::string curve_chart(const std::vector<CurvePoint>& points, double noise_floor);

}  // namespace locus
