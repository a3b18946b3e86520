#include "locus/harness/experiments/workers/remote_samples.hpp"

#include "locus/harness/experiments/workers/remote_runs.hpp"

namespace locus {

void compute_on_workers(WorkerPool& workers, const SamplingPlan& plan, const Execution& execution,
                        std::uint32_t first, std::uint32_t count, const BatchConsumer& take,
                        const Monitor& monitor) {
  const Model& model = plan.instance->model;
  const RunTerms terms{Engine::lockstep,     execution.seed,  execution.network_seed,
                       execution.max_rounds, plan.iterations, plan.protocol};
  const RemoteSamples samples{.order = Order::samples,
                              .range = {terms, first, count},
                              .size = model.variable_count(),
                              .lanes = plan.method->arrays->room(0, 64)};
  const auto take_batch = [&](Unpacker& in, std::size_t most) {
    const auto batch = in.get<DrawnBatch>();
    const std::size_t taken = batch.batch.count;
    Unpacker::require(batch.gave_up ? batch.cost.has_value()
                                    : taken > 0 && taken <= most &&
                                          batch.values.size() == taken * samples.size);
    return take(batch) ? std::optional(taken) : std::nullopt;
  };
  spread_samples(workers, samples, take_batch, monitor);
}

}  // namespace locus
