#include "locus/actors/engines/run.hpp"

#include <algorithm>

#include "locus/actors/engines/engines.hpp"
#include "locus/actors/network/event.hpp"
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
  } catch (const ProtocolFailure& failure) {
    // Engines report failures in rounds; this one came from a constructor or an output.
    return {.status = RunStatus::protocol_error,
            .error = fmt::format("vertex {}: {}", printable(input.graph().name(failure.vertex)),
                                 failure.what())};
  }
}

}  // namespace

const char* name_of(Engine engine) {
  constexpr std::array names{"actors", "simulated", "lockstep"};
  return names.at(static_cast<std::size_t>(engine));
}

const char* name_of(RunStatus status) {
  constexpr std::array names{"complete", "blocked", "round-limit", "protocol-error"};
  return names.at(static_cast<std::size_t>(status));
}

Traffic& Traffic::operator+=(const Traffic& more) {
  for (const auto count :
       {&Traffic::protocol_messages, &Traffic::protocol_bits, &Traffic::control_messages,
        &Traffic::link_acknowledgements, &Traffic::control_bits, &Traffic::retransmitted,
        &Traffic::corrupted, &Traffic::sent, &Traffic::duplicated, &Traffic::delivered,
        &Traffic::dropped, &Traffic::in_flight}) {
    this->*count += more.*count;
  }
  largest_message = std::max(largest_message, more.largest_message);
  return *this;
}

RunCost& RunCost::operator+=(const RunCost& more) {
  rounds = std::max(rounds, more.rounds);
  traffic += more.traffic;
  virtual_time = std::max(virtual_time, more.virtual_time);
  for (std::size_t kind = 0; kind < mark_kinds; ++kind) marks[kind] += more.marks[kind];
  return *this;
}

void RunInput::refuse_size(Vertex sender, const Message& message) const {
  throw ProtocolFailure(
      sender, fmt::format("a message of {} bits is over the --congest limit of {}", message.bits(),
                          options.congest));
}

void RunInput::refuse_backlog(std::uint64_t events) const {
  throw Refusal("{} sends faster than the network delivers: {} messages and timers are waiting",
                protocol.name(), with_commas(events));
}

std::string RunInput::explain(const ProtocolFailure& failure, std::uint32_t round) const {
  return fmt::format("vertex {}, round {}: {}", printable(graph().name(failure.vertex)), round,
                     failure.what());
}

std::string RunInput::explain_round_limit(std::uint64_t unfinished) const {
  return fmt::format("{} did not halt: {} still running at the limit of {} (--max-rounds)",
                     protocol.name(), counted(unfinished, "vertex was", "vertices were"),
                     counted(options.max_rounds, "round"));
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
                       Monitor& monitor) {
  if (options.engine == Engine::lockstep) return run_engine({protocol, problem, options}, monitor);
  if (problem.graph->arc_count() > most_arcs) {
    throw Refusal("--engine {} takes at most {} edges", name_of(options.engine),
                  with_commas(most_arcs / 2));
  }
  RunOptions networked = options;
  std::optional<Network> faultless;
  if (options.network == nullptr) {
    const Duration delay = options.engine == Engine::simulated ? default_virtual_delay : Duration();
    networked.network = &faultless.emplace(*problem.graph, NetworkOptions{.link{.delay = delay}});
  }
  if (options.trace != nullptr) options.trace->begin(options.sample);
  RunResult result = run_engine({protocol, problem, networked}, monitor);
  if (options.trace != nullptr) options.trace->end(result);
  return result;
}

}  // namespace locus
