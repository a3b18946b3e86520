#include "locus/actors/engines/engines.hpp"

#include <algorithm>

#include "locus/actors/core/cause_tracker.hpp"
#include "locus/actors/core/operation_log.hpp"
#include "locus/actors/engines/watch.hpp"
#include "locus/actors/network/network.hpp"
#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

RunResult run_engine(const RunInput& input, Monitor& monitor) {
  try {
    if (input.options.engine == Engine::actors) return run_actors(input, monitor);
    if (input.options.engine == Engine::simulated) return run_simulated(input, monitor);
    return run_lockstep(input, monitor);
  } catch (const NeedsTime&) {
    // No trace or checker has seen the first try, since those rule the shortcuts out.
    RunOptions options = input.options;
    options.keeps_time = true;
    input.operations->clear();
    return run_engine(
        {input.protocol, input.problem, options, input.listener, input.operations, input.started},
        monitor);
  } catch (const RunFailure& failure) {
    return {.status = failure.status, .error = failure.cause};
  } catch (const ProtocolFailure& failure) {
    // Engines report failures in rounds; this one came from a constructor or an output.
    return {.status = RunStatus::protocol_error,
            .error = fmt::format("vertex {}: {}", printable(input.graph().name(failure.vertex)),
                                 failure.what())};
  }
}

void count_operations(const RunInput& input, std::span<const Operation> history,
                      RunResult& result) {
  const bool in_rounds = input.protocol.style() == Style::rounds;
  result.operations = {
      history.size(), {}, in_rounds ? result.cost.rounds : result.cost.virtual_time.count()};
  for (const Operation& it : history) {
    if (it.result)
      result.operations.latencies.push_back(it.end.moment + it.overtime - it.start.moment);
  }
}

}  // namespace

void judge_history(const RunInput& input, std::span<const Operation> history, RunResult& result) {
  const bool in_rounds = input.protocol.style() == Style::rounds;
  const MayJudgeOperations* judge = operations_judge(input.options.checking.checker);
  if (judge == nullptr || result.status != RunStatus::complete) return;
  const std::optional<Contradiction> found = judge->judge(history);
  if (!found) return;
  constexpr std::size_t most_named = 12;
  std::string& complaint = result.complaint.emplace(found->reason);
  for (const std::size_t place : found->operations) {
    const Operation& it = result.contradiction.emplace_back(history[place]);
    if (result.contradiction.size() + most_named <= found->operations.size()) continue;
    complaint += "\n  " + printable(fmt::format("vertex {}: {}", input.graph().name(it.vertex),
                                                operation_in_words(it, in_rounds)));
  }
  if (found->operations.size() > most_named)
    complaint += fmt::format("\n  and {} earlier ones", found->operations.size() - most_named);
}

std::vector<Vertex> split_vertices(const Graph& graph, const RunOptions& options) {
  const auto work_before = [&](Vertex v) { return std::uint64_t{graph.first_arc(v)} + v; };
  const Vertex count = graph.vertex_count();
  // A dense graph is as much work as a sparse one with more vertices.
  const std::uint64_t size = std::max<std::uint64_t>(count, work_before(count) / 5);
  const std::uint64_t parts = std::max<std::uint64_t>(
      1, std::min<std::uint64_t>({options.threads, count, size / options.min_vertices_per_thread}));
  std::vector<Vertex> bounds{0};
  for (Vertex v = 1; v < count && bounds.size() < parts; ++v) {
    if (work_before(v) * parts >= work_before(count) * bounds.size()) bounds.push_back(v);
  }
  bounds.push_back(count);
  return bounds;
}

RunResult run_protocol(const Protocol& protocol, const Problem& problem, const RunOptions& options,
                       Monitor& monitor, std::vector<Operation>* history) {
  const Graph& graph = *problem.graph;
  const bool has_events = options.engine != Engine::lockstep;
  const Vertex direct_channels = problem.reach_all ? graph.vertex_count() : 0;
  if (has_events && std::uint64_t{graph.arc_count()} + direct_channels > most_channels) {
    throw Refusal("--engine {} takes at most {} edges", name_of(options.engine),
                  with_commas(most_channels / 2));
  }
  RunOptions complete = options;
  std::optional<Network> faultless;
  if (options.network == nullptr) {
    const Duration delay = options.engine == Engine::simulated ? default_virtual_delay : Duration();
    complete.network = &faultless.emplace(graph, NetworkOptions{.link{.delay = delay}});
  }
  TraceSink* const trace = complete.trace = has_events ? options.trace : nullptr;
  std::optional<CauseTracker> causes;
  if (trace != nullptr && protocol.style() != Style::rounds)
    complete.trace = &causes.emplace(*trace);

  OperationLog operations;
  RunInput input{protocol, problem, complete, nullptr, &operations};
  std::optional<Watch> watch;
  if (options.checking.watches()) input.listener = &watch.emplace(input);
  // Then the order of the steps matters, which several threads would leave to chance.
  if (input.has_global_view() && options.engine != Engine::actors) complete.threads = 1;

  if (trace != nullptr) trace->begin(options.sample);
  RunResult result = run_engine(input, monitor);
  hide_lost_outputs(input, result);
  if (watch) watch->conclude(result);
  check_outputs(input, result);
  std::vector<Operation> all = std::move(operations).history();
  count_operations(input, all, result);
  judge_history(input, all, result);
  if (history != nullptr) *history = std::move(all);
  if (options.engine == Engine::actors) result.cost.virtual_time = {};
  if (trace != nullptr) trace->end(result);
  return result;
}

}  // namespace locus
