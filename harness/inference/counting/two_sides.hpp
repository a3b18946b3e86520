#pragma once

#include "locus/harness/inference/counting/estimate.hpp"

namespace locus {

// Both return what was reached also when the budget ends or the monitor cancels.

/// By mini-buckets and importance sampling alone.
CountEstimate count_by_mini_buckets(const Instance& instance, const CountOptions& options,
                                    Monitor& monitor = no_monitor());

/// By the sandwich where a sampler has a guarantee. Elsewhere mini-buckets give the upper side,
/// and annealing helps with the lower. With `is_auto`, mini-buckets also compete with the sandwich
/// for a budget that may be too short, and a Bayesian network is first given a brief try at
/// importance sampling, which is all that likely evidence needs.
CountEstimate count_from_both_sides(const Instance& instance, const CountOptions& options,
                                    bool is_auto, Monitor& monitor = no_monitor());

}  // namespace locus
