#pragma once

#include "locus/actors/engines/shard.hpp"

namespace locus {

/// Hosts the shards of a simulated run, in the order of their vertices, here or on other machines.
class ShardHost {
 public:
  virtual ~ShardHost() = default;

  virtual std::size_t shard_count() const = 0;
  /// Each of these does for all shards what Shard's function of the same name does for one.
  virtual void advance(Window window, std::span<Exchange> exchanges) = 0;
  virtual std::vector<ShardSummary> summarise() = 0;
  virtual void collect(std::vector<Output>& outputs) = 0;
};

/// Takes the shards through their windows together, and carries their mail.
RunResult run_shards(const RunInput& input, ShardHost& host, Monitor& monitor);

}  // namespace locus
