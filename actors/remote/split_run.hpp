#pragma once

#include <vector>

#include "locus/actors/remote/address.hpp"
#include "locus/actors/remote/archive.hpp"
#include "locus/models/graph/graph.hpp"

// What the client of a split run and its workers agree on. Each request starts with its step.

namespace locus {

enum class SplitStep : std::uint8_t { open, meet, advance, summarise, collect };
constexpr SplitStep last_value(SplitStep /*of*/) {
  return SplitStep::collect;
}

/// Who hosts what.
struct SplitLayout {
  std::uint64_t run = 0;
  /// As for a Shard.
  std::vector<Vertex> bounds;
  /// Each host's first shard, and then the number of shards.
  std::vector<std::uint64_t> firsts;
  /// As the client knows them.
  std::vector<Address> addresses;
};

}  // namespace locus
