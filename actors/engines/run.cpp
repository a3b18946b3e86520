#include "locus/actors/engines/run.hpp"

#include <algorithm>

#include "locus/actors/engines/engines.hpp"
#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"

namespace locus {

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
  const RunInput input{protocol, problem, options};
  try {
    return run_lockstep(input, monitor);
  } catch (const ProtocolFailure& failure) {
    // Engines report failures in rounds; this one came from a constructor or an output.
    return {.status = RunStatus::protocol_error,
            .error = fmt::format("vertex {}: {}", printable(input.graph().name(failure.vertex)),
                                 failure.what())};
  }
}

}  // namespace locus
