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

}  // namespace locus
