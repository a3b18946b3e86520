#include "locus/harness/inference/sampling/batches.hpp"

#include <algorithm>
#include <atomic>

#include "locus/models/base/parallel.hpp"

namespace locus {
namespace {

/// Every value is within its domain here, so only the tables with zeros need a look.
bool is_feasible(const Model& model, std::span<const Value> state) {
  if (std::ranges::any_of(model.unaries(), &Table::has_zero)) {
    for (Variable v = 0; v < state.size(); ++v) {
      if (!model.unary(v).allows(state[v])) return false;
    }
  }
  if (std::ranges::none_of(model.tables(), &Table::has_zero)) return true;
  for (Factor f = 0; f < model.factor_count(); ++f) {
    if (!model.table(f).allows(model.entry(f, state))) return false;
  }
  return true;
}

/// The next samples, as many as are worth holding at once.
std::vector<Batch> next_batches(const SamplingPlan& plan, const Execution& execution,
                                std::uint32_t first, std::uint32_t wanted) {
  constexpr std::size_t few_values = 1U << 18U;
  constexpr std::size_t most_values_side_by_side = 1U << 23U;
  const std::size_t size = plan.instance->model.variable_count() + std::size_t{16};
  std::vector<Batch> batches;
  for (std::size_t held = 0;
       wanted > 0 && (held < few_values || batches.size() % execution.threads != 0);) {
    const std::uint32_t count = plan.method->arrays->room(first, wanted);
    batches.push_back({.seed = execution.seed, .first = first, .count = count});
    if (count > 1 && count * size > most_values_side_by_side) break;
    held += count * (count == 1 ? 8 * size : size);
    first += count;
    wanted -= count;
  }
  for (Batch& batch : batches)
    batch.threads = execution.threads / std::min<unsigned>(execution.threads, batches.size());
  return batches;
}

DrawnBatch compute_batch(const SamplingPlan& plan, const Batch& batch, std::uint32_t max_rounds,
                         Monitor& monitor) {
  const Method& method = *plan.method;
  const Model& model = plan.instance->model;
  const std::size_t size = model.variable_count();
  DrawnBatch drawn{.batch = batch, .values = std::vector<Value>(batch.count * size)};
  method.arrays->compute(
      drawn, method.is_relayed() ? max_rounds / Placement::relay_rounds : max_rounds, monitor);
  std::atomic<std::uint32_t> infeasible = 0;
  parallel_for(batch.count, size < batch.min_values_per_thread ? 1 : batch.threads,
               [&](std::size_t i) {
                 if (!is_feasible(model, std::span(drawn.values).subspan(i * size, size)))
                   ++infeasible;
               });
  drawn.infeasible = infeasible;
  return drawn;
}

}  // namespace

void compute_batches(const SamplingPlan& plan, const Execution& execution, std::uint32_t first,
                     std::uint32_t count, const BatchConsumer& take, Monitor& monitor) {
  QuietMonitor quiet(monitor);
  for (std::uint32_t done = 0; done < count;) {
    const std::vector<Batch> batches = next_batches(plan, execution, first + done, count - done);
    const bool is_all = done == 0 && batches.size() <= execution.threads &&
                        batches.back().first + batches.back().count == first + count;
    std::vector<DrawnBatch> all_drawn(batches.size());
    parallel_for(batches.size(), execution.threads, [&](std::size_t i) {
      all_drawn[i] =
          compute_batch(plan, batches[i], execution.max_rounds, is_all && i == 0 ? monitor : quiet);
    });
    for (const DrawnBatch& drawn : all_drawn) {
      if (!take(drawn)) return;
      done += drawn.batch.count;
    }
  }
}

}  // namespace locus
