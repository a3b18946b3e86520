#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include "locus/harness/runs/execution.hpp"
#include "locus/models/exact/elimination.hpp"
#include "locus/protocols/annealing/batch.hpp"
#include "locus/protocols/annealing/estimate.hpp"

namespace locus {

class Annealer;

struct BatchResult {
  Measurements numbers;
  /// What one run took, its start included. It is the same on every engine.
  std::uint64_t rounds = 0;
  /// Of all the runs, on an engine with a network.
  Traffic traffic;
};

/// Gives each batch's result, in order: what Annealer::run returns, wherever it is computed.
using BatchRunner =
    std::function<std::vector<BatchResult>(const Annealer&, std::span<const RunBatch>, Monitor&)>;

/// On this machine's threads.
std::vector<BatchResult> run_batches_here(const Annealer& annealer,
                                          std::span<const RunBatch> batches, Monitor& monitor);

struct CountOptions {
  static constexpr std::chrono::minutes default_budget{10};

  Estimator estimator = Estimator::sandwich;
  FixedSchedule schedule = FixedSchedule::bsvv;
  /// The relative error of Z.
  double epsilon = 0.1;
  /// The probability of missing it.
  double delta = 0.05;
  std::optional<std::chrono::nanoseconds> budget;
  /// Of the budget, on looking for an exact method. At most half of it counts.
  double seconds_spent = 0;
  /// For mini-buckets, and for starts that only elimination can draw.
  std::uint64_t memory = EliminationOptions{}.memory;
  /// Without an engine, it is `lockstep`.
  Execution execution;

  BatchRunner run_batches = run_batches_here;
  /// Hears at once what a user should know before a long wait.
  std::function<void(std::string_view)> warn = [](std::string_view) {};

  double budget_seconds() const {
    return std::chrono::duration<double>(budget.value_or(default_budget)).count();
  }
};

}  // namespace locus
