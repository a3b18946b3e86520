#include "locus/harness/experiments/workers/remote_count.hpp"

#include <algorithm>

#include "locus/actors/remote/packing.hpp"
#include "locus/harness/experiments/workers/orders.hpp"
#include "locus/harness/experiments/workers/workers.hpp"
#include "locus/models/exact/feasible.hpp"

namespace locus {

constexpr RunBatch::Origin last_value(RunBatch::Origin /*of*/) {
  return RunBatch::Origin::in_place;
}
constexpr RunBatch::Measure last_value(RunBatch::Measure /*of*/) {
  return RunBatch::Measure::ratio;
}

namespace {

bool is_valid(const RunBatch& batch, const Model& model) {
  return batch.runs > 0 && batch.runs <= RunBatch::most_runs && batch.from >= 0 &&
         std::ranges::all_of(batch.stretches, [](const Stretch& each) { return each.to >= 0; }) &&
         (!batch.pinned || *batch.pinned < model.variable_count());
}

bool answers(const BatchResult& result, const RunBatch& batch) {
  return result.numbers.size() == batch.stretches.size() &&
         std::ranges::all_of(result.numbers,
                             [&](const auto& row) { return row.size() == batch.runs; });
}

}  // namespace

std::vector<BatchResult> Workers::anneal(const Annealer& annealer,
                                         std::span<const RunBatch> batches, Monitor& monitor) {
  WorkerPool& workers = *pool_;
  workers.connect(monitor);
  // A batch for each of a worker's threads, as far as there are enough.
  const std::size_t each =
      std::max<std::size_t>(1, workers.one_for_each_thread(batches.size()).size() /
                                   std::max<std::size_t>(1, workers.alive().size()));
  const auto write = [&](std::size_t first, std::size_t count) {
    const auto part = batches.subspan(first, count);
    return pack(Order::annealing, std::vector(part.begin(), part.end()));
  };
  std::vector<BatchResult> results;
  const auto take = [&](std::size_t first, std::size_t count, std::string_view answer) {
    Unpacker in(answer);
    for (const RunBatch& batch : batches.subspan(first, count)) {
      in(results.emplace_back());
      Unpacker::require(answers(results.back(), batch));
    }
    monitor.progress("batches", static_cast<double>(results.size()),
                     static_cast<double>(batches.size()));
    return true;
  };
  workers.spread({WorkUnit::batches, batches.size(), each, write, take}, monitor);
  std::ranges::move(run_batches_here(annealer, batches.subspan(results.size()), monitor),
                    std::back_inserter(results));
  return results;
}

CountJob::CountJob(Instance instance, const CountOptions& options, Monitor& monitor)
    : instance_(std::move(instance)) {
  const FeasibleSearch search = find_feasible_state(instance_.model, monitor);
  Unpacker::require(search.outcome == FeasibleSearch::Outcome::found);
  annealer_.emplace(instance_, search.state, options);
}

std::string CountJob::answer(Unpacker& in, Monitor& monitor) const {
  const auto batches = in.get<std::vector<RunBatch>>();
  for (const RunBatch& batch : batches) Unpacker::require(is_valid(batch, instance_.model));
  Packer out;
  for (const BatchResult& result : run_batches_here(*annealer_, batches, monitor)) out(result);
  return out.take();
}

}  // namespace locus
