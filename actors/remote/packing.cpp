#include "locus/actors/remote/packing.hpp"

#include <algorithm>

#include "locus/models/base/error.hpp"

namespace locus {
namespace {

using TrafficWords = std::array<std::uint64_t, sizeof(Traffic) / sizeof(std::uint64_t)>;

void pack(ByteWriter& out, const Message& message) {
  out.put(message ? std::uint64_t{message.bits()} + 1 : 0);
  for (std::uint32_t offset = 0; offset < message.bits(); offset += 64) {
    out.put(message.peek(offset, 64));
  }
}

Message unpack_message(ByteReader& in) {
  const auto size = in.get<std::uint32_t>();
  if (size == 0) return {};
  Message message = Message::signal();
  while (message.bits() < size - 1) message.put(in.get(), std::min(64U, size - 1 - message.bits()));
  return message;
}

void pack(ByteWriter& out, const std::vector<BlockedVertex>& blocked) {
  out.put(blocked.size());
  for (const auto& [vertex, waits_for] : blocked) out.put(vertex).put_text(waits_for);
}

std::vector<BlockedVertex> unpack_blocked(ByteReader& in, const Graph& graph) {
  std::vector<BlockedVertex> blocked(in.get_size());
  for (BlockedVertex& entry : blocked) entry = {in.get(graph.vertex_count() - 1), in.get_text()};
  return blocked;
}

}  // namespace

void ByteReader::refuse() {
  throw Refusal("a message between a worker and its client is malformed");
}

void pack(ByteWriter& out, const RunCost& cost) {
  out.put(cost.rounds).put(cost.virtual_time.count());
  for (const std::uint64_t word : std::bit_cast<TrafficWords>(cost.traffic)) out.put(word);
  for (const std::uint64_t count : cost.marks) out.put(count);
}

RunCost unpack_cost(ByteReader& in) {
  RunCost cost;
  cost.rounds = in.get<std::uint32_t>();
  cost.virtual_time = Duration(in.get<Time>());
  TrafficWords words{};
  for (std::uint64_t& word : words) word = in.get();
  cost.traffic = std::bit_cast<Traffic>(words);
  for (std::uint64_t& count : cost.marks) count = in.get();
  return cost;
}

void pack(ByteWriter& out, const std::vector<Output>& outputs) {
  out.put(outputs.size());
  for (const Output& output : outputs) {
    out.put(output.index());
    if (const auto* number = std::get_if<std::int64_t>(&output)) out.put(*number);
    if (const auto* text = std::get_if<std::string>(&output)) out.put_text(*text);
  }
}

void unpack_outputs(ByteReader& in, std::vector<Output>& outputs) {
  for (std::size_t left = in.get_size(); left > 0; --left) {
    Output& output = outputs.emplace_back();
    const unsigned kind = in.get(2U);
    if (kind == 1) output = static_cast<std::int64_t>(in.get());
    if (kind == 2) output = in.get_text();
  }
}

void pack(ByteWriter& out, const RunResult& result) {
  out.put_kind(result.status).put_text(result.error);
  pack(out, result.outputs);
  pack(out, result.cost);
  pack(out, result.blocked);
}

RunResult unpack_result(ByteReader& in, const Graph& graph) {
  RunResult result{.status = in.get_kind(RunStatus::protocol_error), .error = in.get_text()};
  unpack_outputs(in, result.outputs);
  result.cost = unpack_cost(in);
  result.blocked = unpack_blocked(in, graph);
  return result;
}

void pack(ByteWriter& out, const std::vector<Event>& packets) {
  out.put(packets.size());
  for (const Event& event : packets) {
    const Packet& packet = event.packet;
    out.put(event.time).put(event.arc).put(packet.round).put_kind(packet.signal);
    out.put((packet.last ? 1U : 0U) | (packet.sequenced ? 2U : 0U) | (packet.garbled ? 4U : 0U) |
            (packet.duplicate ? 8U : 0U));
    out.put(packet.early).put(packet.sequence).put(packet.acknowledged);
    pack(out, packet.payload);
  }
}

void unpack_packets(ByteReader& in, const Graph& graph, std::vector<Event>& packets) {
  for (std::size_t left = in.get_size(); left > 0; --left) {
    Event& event = packets.emplace_back();
    event.kind = Event::Kind::packet;
    event.time = in.get<Time>();
    const Arc arc = in.get<Arc>();
    ByteReader::require(arc < graph.arc_count());
    event.arc = arc;
    event.vertex = graph.tail(arc);

    Packet& packet = event.packet;
    packet.round = in.get<std::uint32_t>();
    packet.signal = in.get_kind(Signal::advance);
    const unsigned flags = in.get(15U);
    packet.last = (flags & 1U) != 0;
    packet.sequenced = (flags & 2U) != 0;
    packet.garbled = (flags & 4U) != 0;
    packet.duplicate = (flags & 8U) != 0;
    packet.early = in.get<std::uint16_t>();
    packet.sequence = in.get<std::uint32_t>();
    packet.acknowledged = in.get<std::uint32_t>();
    packet.payload = unpack_message(in);
  }
}

void pack(ByteWriter& out, const ShardSummary& summary) {
  pack(out, summary.cost);
  pack(out, summary.earlier_cost);
  pack(out, summary.leftovers.blocked);
  out.put(summary.leftovers.at_limit);
}

ShardSummary unpack_summary(ByteReader& in, const Graph& graph) {
  return {unpack_cost(in), unpack_cost(in), {unpack_blocked(in, graph), in.get()}};
}

}  // namespace locus
