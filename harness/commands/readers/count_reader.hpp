#pragma once

#include "locus/harness/commands/readers/execution_reader.hpp"
#include "locus/harness/inference/counting/count_options.hpp"

namespace locus {

/// The place of `--method` among auto, exact, elimination, enumeration, mini-buckets and then the
/// Estimators.
std::size_t read_count_method(Settings& settings);
constexpr std::size_t first_estimator = 6;

/// Those of a method that runs on no network.
CountOptions read_bounding_options(Settings& settings);
CountOptions read_count_options(Settings& settings, const Graph& graph);

}  // namespace locus
