#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "locus/actors/network/network.hpp"
#include "locus/harness/inputs/change_settings.hpp"
#include "locus/harness/output/report.hpp"
#include "locus/models/gibbs/model_source.hpp"

namespace locus {

/// A named model on a graph that changes by round. The changes of round 0 come before the sample.
struct ChangingModel {
  /// Throws an InputError unless every edge has the same table, whatever edges there are.
  ChangingModel(ChangingNetwork changing, const NamedModel& named, const InputSource& input,
                Monitor& monitor);

  ChangingNetwork network;
  /// On all the vertices and edges that ever exist.
  Instance whole;
  /// On all those vertices too. One that is away in round 0 has no edge.
  Instance first;
  /// On what is there in the end.
  Instance last;
  /// What each vertex of `last` is in the others.
  std::vector<Vertex> kept;
  std::uint32_t last_change = 0;
};

/// Turns samples of the first model into those of the last, and keeps the account.
class Repairs {
 public:
  /// Throws a Refusal if a pilot run does not end. The model must outlive it.
  Repairs(const ChangingModel& model, std::uint64_t seed, Monitor& monitor);

  /// The nth call depends on the state, the seed and n alone.
  State follow(std::span<const Value> first, Monitor& monitor);
  /// Reports `repair`.
  void finish(Report& report) const;

 private:
  const ChangingModel& model_;
  Network network_;
  std::uint64_t seed_;
  std::uint32_t pilot_rounds_;
  std::uint32_t samples_ = 0;
  std::uint32_t rounds_ = 0;
  std::uint64_t messages_ = 0;
  std::uint64_t bits_ = 0;
};

}  // namespace locus
