#include "locus/harness/inference/analysis/sampled_dependence.hpp"

#include <algorithm>
#include <array>
#include <mutex>
#include <span>

#include "locus/harness/inference/sampling/sampler.hpp"
#include "locus/models/base/parallel.hpp"
#include "locus/models/base/text.hpp"
#include "locus/protocols/samplers/monotone/extreme_chains.hpp"

namespace locus {
namespace {

/// Of a region's value or phase, given that of each variable.
template <class RangeOf>
PairCounts::Range region_range(const Region& region, const RangeOf& range_of) {
  if (region.sides.empty()) return range_of(region.variables[0]);
  std::array<std::int64_t, 2> sums{};
  for (std::size_t i = 0; i < region.variables.size(); ++i) {
    const PairCounts::Range range = range_of(region.variables[i]);
    const std::int64_t side = region.sides[i];
    sums[0] += std::min(side * range[0], side * range[1]);
    sums[1] += std::max(side * range[0], side * range[1]);
  }
  const auto phase = [](std::int64_t sum) {
    return static_cast<Value>(std::clamp<std::int64_t>(sum, -1, 1) + 1);
  };
  return {phase(sums[0]), phase(sums[1])};
}

template <class RangeOf>
void add_sample(PairCounts& counts, const std::vector<Region>& regions, const RangeOf& range_of) {
  counts.add(region_range(regions[0], range_of), region_range(regions[1], range_of));
}

void add_batch(PairCounts& counts, const std::vector<Region>& regions, const ExtremeBatch& batch,
               std::uint32_t samples) {
  for (std::uint32_t sample = 0; sample < samples; ++sample) {
    add_sample(counts, regions, [&](Variable v) { return batch.range(sample, v); });
  }
}

/// A run that starts from a true sample is one still after any fixed number of sweeps, and lies
/// between the two extreme runs. So those need not have met. A pilot fixes the number.
std::uint32_t count_between_extremes(const BipartiteHardcore& model,
                                     const std::vector<Region>& regions,
                                     const DependenceSampling& options, PairCounts& counts,
                                     Monitor& monitor) {
  constexpr std::uint32_t size = ExtremeBatch::size;
  const std::uint32_t batches = (options.samples - 1) / size + 1;
  const double most =
      std::min(1e9, options.seconds / ((batches + 1) * ExtremeBatch::seconds_per_sweep(model)));
  std::uint32_t sweeps = 0;
  ExtremeBatch pilot(model, pilot_seed(), 0);
  for (bool is_enough = false; !is_enough;) {
    for (const std::uint32_t end = sweeps + sweeps / 16 + 8; sweeps < end && sweeps < most;
         ++sweeps) {
      monitor.check();
      pilot.sweep(sweeps);
    }
    PairCounts seen = counts;
    add_batch(seen, regions, pilot, size);
    monitor.progress("a pilot of the extreme runs, sweep", sweeps, 0);
    is_enough = sweeps >= most || seen.undecided() <= size / 128;
    if (sweeps >= most && seen.undecided() > size / 2) {
      throw Refusal("the extreme runs of a pilot were still far apart after {}; raise --budget",
                    counted(sweeps, "sweep"));
    }
  }
  std::mutex adding;
  parallel_for(batches, options.limits.threads, [&](std::size_t index) {
    const auto number = static_cast<std::uint32_t>(index);
    ExtremeBatch batch(model, options.seed, number);
    for (std::uint32_t step = 0; step < sweeps; ++step) {
      batch.sweep(step);
      monitor.check();
      if (step % 256 != 0 || number % options.limits.threads != 0) continue;
      monitor.progress("samples", number + 1.0 * options.limits.threads * step / sweeps, batches);
    }
    const std::scoped_lock lock(adding);
    add_batch(counts, regions, batch, std::min(size, options.samples - number * size));
  });
  return sweeps;
}

}  // namespace

SampledDependence sample_dependence(const Instance& instance, const std::vector<Region>& regions,
                                    const DependenceSampling& options, Monitor& monitor) {
  const auto domain = [&](const Region& region) {
    return region.sides.empty() ? instance.model.domain(region.variables[0]) : 3;
  };
  SampledDependence result{{domain(regions[0]), domain(regions[1])}};
  double bias = 0;
  if (const auto model = BipartiteHardcore::of(instance.model)) {
    const std::uint32_t sweeps =
        count_between_extremes(*model, regions, options, result.counts, monitor);
    result.source = fmt::format("pairs of extreme runs of {}", counted(sweeps, "sweep"));
  } else {
    const SamplingPlan plan =
        plan_sampling(instance, {.elimination = options.limits, .prefers_arrays = true}, monitor);
    Execution execution;
    execution.seed = options.seed;
    execution.threads = options.limits.threads;
    execution.engine = Engine::lockstep;
    Sampler sampler(plan, execution, options.samples);
    const auto take = [&](std::span<const Value> state) {
      add_sample(result.counts, regions,
                 [&](Variable v) { return PairCounts::Range{state[v], state[v]}; });
    };
    if (!sampler.draw(options.samples, take, monitor)) {
      throw Refusal("a run of {} did not finish", plan.protocol);
    }
    result.source = plan.protocol;
    bias = plan.guarantee.epsilon;
  }
  result.least = result.counts.dependence_at_least(options.delta, bias);
  return result;
}

}  // namespace locus
