#pragma once

#include "locus/actors/engines/shard.hpp"
#include "locus/actors/remote/bytes.hpp"

// What engines produce, as bytes.

namespace locus {

void pack(ByteWriter& out, const RunCost& cost);
void pack(ByteWriter& out, const std::vector<Output>& outputs);
void pack(ByteWriter& out, const RunResult& result);
void pack(ByteWriter& out, const std::vector<Event>& packets);
void pack(ByteWriter& out, const ShardSummary& summary);

RunCost unpack_cost(ByteReader& in);
/// These two append.
void unpack_outputs(ByteReader& in, std::vector<Output>& outputs);
void unpack_packets(ByteReader& in, const Graph& graph, std::vector<Event>& packets);
RunResult unpack_result(ByteReader& in, const Graph& graph);
ShardSummary unpack_summary(ByteReader& in, const Graph& graph);

}  // namespace locus
