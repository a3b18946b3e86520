#include "locus/harness/experiments/workers/packed_results.hpp"

#include <algorithm>

#include "locus/actors/remote/graph_part.hpp"
#include "locus/actors/remote/packing.hpp"
#include "locus/actors/remote/remote_shards.hpp"
#include "locus/harness/experiments/workers/workers.hpp"

namespace locus {
namespace {

/// Consecutive samples to be computed elsewhere.
struct RemoteSamples {
  Order order = Order::runs;
  SampleRange range;
  /// How many values one sample has, and how many samples one thread takes at a time.
  std::size_t size = 0;
  std::uint32_t lanes = 1;
};

/// Takes between one and `most` samples from an answer. Returns how many, or nothing to stop.
using SampleReader = std::function<std::optional<std::size_t>(Unpacker& answer, std::size_t most)>;

constexpr std::size_t most_threads = 1U << 16U;

std::uint64_t divide_up(std::uint64_t amount, std::uint64_t parts) {
  return (amount + parts - 1) / parts;
}

/// Enough to keep a worker's threads busy, but few enough for each worker to get several turns.
std::uint32_t samples_per_order(const WorkerPool& workers, const RemoteSamples& samples) {
  constexpr std::size_t most_values = 1U << 21U;
  const std::size_t machines = workers.alive().size();
  const std::uint64_t threads =
      divide_up(workers.one_for_each_thread(most_threads).size(), machines);
  const std::uint64_t least =
      std::min(divide_up(samples.range.count, machines), threads * samples.lanes);
  const std::uint64_t wanted = std::min<std::uint64_t>(samples.range.count / (8 * machines),
                                                       most_values / (samples.size + 32));
  return static_cast<std::uint32_t>(std::max<std::uint64_t>(1, wanted / least) * least);
}

RunResult run_sharded(WorkerPool& workers, const RunInput& input, const RunTerms& terms,
                      const std::vector<Vertex>& bounds, Monitor& monitor) {
  const std::vector<std::size_t> owners = workers.one_for_each_thread(bounds.size() - 1);
  std::vector<std::size_t> hosting;
  std::vector<RemoteShards::Host> hosts;
  const bool sends_parts = workers.brief_for_parts && can_run_on_parts(input);
  std::vector<std::unique_ptr<Connection>> briefed_with_parts;
  std::vector<std::uint64_t> edges;
  try {
    std::size_t first = 0;
    for (const std::size_t worker : workers.alive()) {
      const auto shards = static_cast<std::size_t>(std::ranges::count(owners, worker));
      if (shards == 0) continue;
      hosting.push_back(worker);
      edges.push_back(input.graph().edge_count());
      if (sends_parts) {
        const GraphPart part =
            part_of_problem(input.problem, bounds[first], bounds[first + shards]);
        edges.back() = part.ends.size() / 2;
        briefed_with_parts.push_back(workers.open(worker, monitor));
        briefed_with_parts.back()->ask(pack(Order::part) + *workers.brief_for_parts + pack(part),
                                       monitor);
      }
      hosts.push_back(
          {sends_parts ? briefed_with_parts.back().get() : &workers.briefed(worker, monitor),
           shards});
      first += shards;
    }
    RemoteShards shards(input.graph(), bounds, hosts,
                        pack(Order::shards, SampleRange{terms, input.options.sample, 1}), monitor);
    RunResult result = run_shards(input, shards, monitor);
    first = 0;
    for (std::size_t host = 0; host < hosts.size(); first += hosts[host++].shards) {
      workers.credit(hosting[host], WorkUnit::vertices,
                     bounds[first + hosts[host].shards] - bounds[first]);
      workers.credit(hosting[host], WorkUnit::edges, edges[host]);
      workers.credit(hosting[host], WorkUnit::packets, shards.hosts()[host].posted);
    }
    workers.fall_back(WorkUnit::packets, shards.relayed());
    return result;
  } catch (const WorkerLost& loss) {
    // If no connection is lost, it is the last worker that could not be briefed.
    const auto lost =
        std::ranges::find_if(hosts, &Connection::is_lost, &RemoteShards::Host::connection);
    workers.mark_lost(hosting.at(lost - hosts.begin()), loss);
    throw Refusal("{}, and the run cannot go on without its part of the graph", loss.what());
  }
}

/// Deals the samples out, and passes `take` the answers in order. Returns early if no worker is
/// left.
void spread_samples(WorkerPool& workers, const RemoteSamples& samples, const SampleReader& take,
                    const Monitor& monitor) {
  workers.connect(monitor);
  const SampleRange& all = samples.range;
  if (workers.alive().empty() || all.count == 0)
    return workers.fall_back(WorkUnit::samples, all.count);
  const auto write = [&](std::size_t first, std::size_t count) {
    return pack(samples.order, SampleRange{all.terms, all.first + static_cast<std::uint32_t>(first),
                                           static_cast<std::uint32_t>(count)});
  };
  const auto take_all = [&](std::size_t /*first*/, std::size_t count, std::string_view answer) {
    for (Unpacker in(answer); count > 0;) {
      const std::optional<std::size_t> taken = take(in, count);
      if (!taken) return false;
      count -= *taken;
    }
    return true;
  };
  workers.spread(
      {WorkUnit::samples, all.count, samples_per_order(workers, samples), write, take_all},
      monitor);
}

}  // namespace

void Workers::run(const RunInput& input, std::uint32_t count, const ResultConsumer& take,
                  Monitor& monitor) {
  WorkerPool& workers = *pool_;
  const Graph& graph = input.graph();
  RunOptions options = input.options;
  const RunTerms terms{options.engine,           options.seed,
                       options.network_seed,     options.max_rounds,
                       input.problem.iterations, input.protocol.name()};
  workers.connect(monitor);
  if (options.engine == Engine::simulated && count < workers.alive().size() &&
      graph.arc_count() <= most_channels) {
    options.threads = static_cast<unsigned>(workers.one_for_each_thread(most_threads).size());
    const std::vector<Vertex> bounds = split_vertices(graph, options);
    if (bounds.size() > 2) {
      for (; count > 0; --count, ++options.sample) {
        RunResult result =
            run_sharded(workers, {input.protocol, input.problem, options}, terms, bounds, monitor);
        if (!take(result)) break;
      }
      return;
    }
  }
  const auto take_one = [&](Unpacker& in, std::size_t /*most*/) {
    RunResult result = unpack_result(in, graph);
    return take(result) ? std::optional<std::size_t>(1) : std::nullopt;
  };
  spread_samples(workers, {Order::runs, {terms, options.sample, count}, graph.vertex_count()},
                 take_one, monitor);
}

void Workers::compute(const SamplingPlan& plan, const Execution& execution, std::uint32_t first,
                      std::uint32_t count, const BatchConsumer& take, const Monitor& monitor) {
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
  spread_samples(*pool_, samples, take_batch, monitor);
}

}  // namespace locus
