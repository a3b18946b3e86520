#pragma once

#include <cstdint>
#include <memory>

#include "locus/models/gibbs/model.hpp"
#include "locus/protocols/interface/protocol.hpp"

namespace locus {

/// What the vertices need to keep a sample true while their graph changes.
struct RepairSetup {
  /// Its unary weights are the vertices'. Its one table, which is symmetric, is that of every edge.
  const Model* model = nullptr;
  /// The sample of the graph as it is in round 0. If it is empty, every vertex starts afresh.
  State start;
  /// Every vertex halts in this round, which is even. Nothing before it depends on it.
  std::uint32_t last_round = 0;
};

/// The local resampling of Feng, Vishnoi and Yin. Vertices that nothing disturbs send nothing.
std::shared_ptr<const Protocol> repair_protocol(RepairSetup setup);

/// What a vertex that is there in the end outputs.
struct Repaired {
  Value value = 0;
  /// The round in which it knew that its last draw stands. Past the last round if none does yet.
  std::uint32_t round = 0;

  static Repaired of(const Output& output);
};

}  // namespace locus
