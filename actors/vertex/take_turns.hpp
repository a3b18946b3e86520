#pragma once

#include <span>

#include "locus/actors/core/turn_record.hpp"

namespace locus {

/// Whether the effects of a round's step list what it sent on ports that are down.
enum class DownPorts : std::uint8_t { listed, left_out };

/// Has a program take one turn for each input, and writes down what the vertices did. Engines,
/// searches and stories all come through here. `setup` is the program's own, with the ports as they
/// now are. `used_coins` is set if a turn takes random numbers from Turn::random.
/// Throws ProtocolFailure.
void take_turns(Program& program, Style style, const RunSetup& setup,
                std::span<const TurnInput> inputs, std::span<TurnEffects> effects, MarkLog& marks,
                bool* used_coins = nullptr, DownPorts down_ports = DownPorts::listed);

/// Event style: makes this message the cause of the turn.
[[gnu::always_inline]] inline void receive(TurnInput& input, Vertex peer, Message&& message,
                                           std::optional<Port> port, const RunSetup& setup) {
  input.stimulus.kind = port ? Stimulus::Kind::message : Stimulus::Kind::receive;
  input.stimulus.port = port.value_or(0);
  input.stimulus.sender = port ? 0 : setup.id_of(peer);
  input.stimulus.message = message;
  input.received.emplace_back(peer, std::move(message), port);
}

/// The channel on which a message that `v` has sent leaves it. None if its port is down.
inline std::optional<Channel> way_out(const RunSetup& setup, Vertex v, const PeerMessage& sent) {
  const Graph& graph = *setup.problem->graph;
  if (!sent.port) return direct_channel(graph, sent.peer);
  if (setup.ports == nullptr) return graph.first_arc(v) + *sent.port;
  const PortEnd& end = (*setup.ports)[v][*sent.port];
  return end.up ? std::optional(end.arc) : std::nullopt;
}

}  // namespace locus
