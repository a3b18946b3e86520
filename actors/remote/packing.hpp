#pragma once

#include <algorithm>

#include "locus/actors/engines/shard.hpp"
#include "locus/actors/remote/archive.hpp"

// What engines produce, as bytes. These are the types that do not simply travel whole.

namespace locus {

constexpr Engine last_value(Engine /*of*/) {
  return Engine::lockstep;
}
constexpr RunStatus last_value(RunStatus /*of*/) {
  return RunStatus::out_of_time;
}
constexpr Signal last_value(Signal /*of*/) {
  return Signal::advance;
}

/// It is all counters, so a new one needs no word here.
template <class Archive>
void serialize(Archive& archive, Traffic& traffic) {
  auto counters = std::bit_cast<std::array<std::uint64_t, sizeof(Traffic) / 8>>(traffic);
  archive(counters);
  if constexpr (Archive::is_loading::value) traffic = std::bit_cast<Traffic>(counters);
}

/// A worker traces nothing, and so has no series.
template <class Archive>
void serialize(Archive& archive, Load& load) {
  archive(load.use, load.queue, load.span);
}

/// What a shard tells of its window. Its mail goes by pack_packets.
template <class Archive>
void serialize(Archive& archive, Exchange& exchange) {
  archive(exchange.next_window, exchange.unfinished, exchange.rounds, exchange.messages,
          exchange.failure);
}

inline void save(Packer& out, const Message& message) {
  out.put(message ? std::uint64_t{message.bits()} + 1 : 0);
  for (std::uint32_t offset = 0; offset < message.bits(); offset += 64) {
    out.put(message.peek(offset, 64));
  }
}

inline void load(Unpacker& in, Message& message) {
  const auto size = in.get<std::uint32_t>();
  message = size == 0 ? Message() : Message::signal();
  while (message.bits() + 1 < size) {
    message.put(in.get<std::uint64_t>(), std::min(64U, size - 1 - message.bits()));
  }
}

template <class Archive>
void serialize(Archive& archive, Packet& packet) {
  unsigned flags = (packet.last ? 1U : 0U) | (packet.sequenced ? 2U : 0U) |
                   (packet.garbled ? 4U : 0U) | (packet.duplicate ? 8U : 0U);
  archive(packet.round, packet.signal, flags, packet.early, packet.sequence, packet.acknowledged,
          packet.payload);
  if constexpr (Archive::is_loading::value) {
    packet.last = (flags & 1U) != 0;
    packet.sequenced = (flags & 2U) != 0;
    packet.garbled = (flags & 4U) != 0;
    packet.duplicate = (flags & 8U) != 0;
  }
}

/// A packet names its two vertices, since the two ends may hold different parts of the graph.
[[gnu::flatten]] inline void pack_packets(Packer& out, const Graph& graph,
                                          const std::vector<Event>& packets) {
  out.put(packets.size());
  for (const Event& event : packets) {
    out(event.time, event.vertex, peer_on(graph, event.channel), is_direct(graph, event.channel),
        event.packet);
  }
}

/// Appends.
[[gnu::flatten]] inline void unpack_packets(Unpacker& in, const Graph& graph,
                                            std::vector<Event>& packets) {
  for (std::size_t left = in.length(); left > 0; --left) {
    Event& event = packets.emplace_back();
    Vertex sender = 0;
    bool direct = false;
    in(event.time, event.vertex, sender, direct, event.packet);
    Unpacker::require(event.time >= 0 && std::max(event.vertex, sender) < graph.vertex_count());
    const std::optional<Channel> channel =
        direct ? direct_channel(graph, sender) : graph.find_arc(event.vertex, sender);
    Unpacker::require(channel.has_value());
    event.kind = Event::Kind::packet;
    event.channel = *channel;
  }
}

inline void require_in_graph(const std::vector<BlockedVertex>& blocked, const Graph& graph) {
  for (const BlockedVertex& entry : blocked) Unpacker::require(entry.vertex < graph.vertex_count());
}

inline void require_in_graph(const Load& load, const Graph& graph) {
  for (const auto& peaks : {load.use, load.queue}) {
    for (const Load::Peak& peak : peaks.all)
      Unpacker::require(peak.amount == 0 || peak.vertex < graph.vertex_count());
  }
}

inline RunResult unpack_result(Unpacker& in, const Graph& graph) {
  auto result = in.get<RunResult>();
  require_in_graph(result.blocked, graph);
  Unpacker::require(result.contradiction.empty());
  require_in_graph(result.load, graph);
  Unpacker::require(result.status != RunStatus::complete ||
                    result.outputs.size() == graph.vertex_count());
  return result;
}

}  // namespace locus
