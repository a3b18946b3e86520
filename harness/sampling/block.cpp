#include "locus/harness/sampling/block.hpp"

#include <algorithm>
#include <atomic>

#include "locus/models/base/parallel.hpp"
#include "locus/protocols/samplers/arrays/cftp_run.hpp"

namespace locus {
namespace {

void run_chain(const Chain& chain, bool needs_evidence, Block& block, Monitor& monitor) {
  const auto run = start_run(chain, block.batch);
  const Batch& batch = block.batch;
  if (needs_evidence && batch.first < most_watched_chains &&
      chain.iterations >= fewest_watched_iterations) {
    block.watches =
        run_watched(chain, *run, std::min(batch.count, most_watched_chains - batch.first), monitor);
  } else {
    run->advance(0, chain.iterations, monitor);
  }
  run->read(block.values);
  block.marks = run->marks();
  if (chain.kind == ChainKind::glauber) {
    block.cost = cost_of(chain, block.batch.seed, block.batch.first, monitor);
  }
}

void run_cftp(const Method& method, std::uint32_t max_rounds, Block& block, Monitor& monitor) {
  CftpRun run(*method.placement->model(), *method.territories, block.batch.seed, block.batch.first);
  while (!run.is_finished() && !block.gave_up) {
    block.gave_up = method.placement->network_rounds(run.rounds_after_next_attempt()) > max_rounds;
    if (!block.gave_up) run.attempt(monitor);
  }
  block.cost = run.cost();
  if (!block.gave_up) run.read(block.values);
}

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
std::vector<Batch> next_wave(const SamplingPlan& plan, const Execution& execution,
                             std::uint32_t first, std::uint32_t wanted) {
  constexpr std::size_t small_wave = 1U << 18U;
  constexpr std::size_t most_values_side_by_side = 1U << 23U;
  const std::size_t size = plan.instance->model.variable_count() + std::size_t{16};
  const std::optional<Chain>& chain = plan.method->chain;
  std::vector<Batch> wave;
  for (std::size_t held = 0;
       wanted > 0 && (held < small_wave || wave.size() % execution.threads != 0);) {
    const std::uint32_t count = chain ? batch_room(*chain, first, wanted) : 1;
    wave.push_back({.seed = execution.seed, .first = first, .count = count});
    if (count > 1 && count * size > most_values_side_by_side) break;
    held += count * (count == 1 ? 8 * size : size);
    first += count;
    wanted -= count;
  }
  for (Batch& batch : wave)
    batch.threads = execution.threads / std::min<unsigned>(execution.threads, wave.size());
  return wave;
}

}  // namespace

Block compute_block(const SamplingPlan& plan, const Batch& batch, std::uint32_t max_rounds,
                    Monitor& monitor) {
  const Method& method = *plan.method;
  const Model& model = plan.instance->model;
  const std::size_t size = model.variable_count();
  Block block{.batch = batch, .values = std::vector<Value>(batch.count * size)};
  if (method.chain) {
    run_chain(*method.chain, plan.guarantee.kind == Guarantee::Kind::none, block, monitor);
  } else if (method.exact) {
    monitor.check();
    block.values = method.exact->sample(batch.seed, batch.first);
    block.cost.emplace();
  } else {
    run_cftp(method, max_rounds, block, monitor);
  }
  std::atomic<std::uint32_t> infeasible = 0;
  parallel_for(batch.count, size < batch.min_values_per_thread ? 1 : batch.threads,
               [&](std::size_t i) {
                 if (!is_feasible(model, std::span(block.values).subspan(i * size, size)))
                   ++infeasible;
               });
  block.infeasible = infeasible;
  return block;
}

void compute_blocks(const SamplingPlan& plan, const Execution& execution, std::uint32_t first,
                    std::uint32_t count, const BlockConsumer& take, Monitor& monitor) {
  QuietMonitor quiet(monitor);
  for (std::uint32_t done = 0; done < count;) {
    const std::vector<Batch> wave = next_wave(plan, execution, first + done, count - done);
    const bool is_all = done == 0 && wave.size() <= execution.threads &&
                        wave.back().first + wave.back().count == first + count;
    std::vector<Block> blocks(wave.size());
    parallel_for(wave.size(), execution.threads, [&](std::size_t i) {
      blocks[i] =
          compute_block(plan, wave[i], execution.max_rounds, is_all && i == 0 ? monitor : quiet);
    });
    for (const Block& block : blocks) {
      if (!take(block)) return;
      done += block.batch.count;
    }
  }
}

}  // namespace locus
