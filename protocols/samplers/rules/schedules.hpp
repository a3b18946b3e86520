#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "locus/models/base/random.hpp"
#include "locus/protocols/samplers/rules/local_model.hpp"

// Who moves when, in the chains whose order is not a matter of priorities.

namespace locus {

/// A vertex chooses its colour class after its neighbours of higher rank. Ranks are distinct.
inline std::uint32_t color_rank(Vertex id) {
  id = (id ^ (id >> 16U)) * 0x9e3779b1U;
  id = (id ^ (id >> 15U)) * 0x85ebca77U;
  return id ^ (id >> 13U);
}

/// The least number that is not in `taken`, which is sorted on the way.
std::uint32_t least_missing(std::span<std::uint32_t> taken);

/// What the colouring phase of `chromatic` finds, worked out without a network.
struct ColorClasses {
  explicit ColorClasses(const Graph& graph);

  /// The vertices of each class, in increasing order.
  std::vector<std::vector<Vertex>> members;
  /// Every vertex after its neighbours of lower class, and otherwise nearly in increasing order.
  /// A sweep in this order has the same result as one class by class, and stays in the cache.
  std::vector<Vertex> sweep_order;
  /// The round in which each vertex announces its class.
  std::vector<std::uint32_t> announced;
  std::uint32_t coloring_rounds = 0;
};

/// The variable that sequential Glauber redraws in an iteration. Every vertex can tell.
inline Variable sequential_turn(RandomStream stream, std::uint32_t iteration, Variable count) {
  stream.variable = ~Variable{0};
  return static_cast<Variable>(stream.at(iteration).below(count));
}

/// One ring of a variable's Poisson clock, in the continuous-time Metropolis chain.
struct Ring {
  /// In units of 2^-32.
  std::uint64_t time = 0;
  Value proposal = 0;
  /// The proposal is taken if this is below the product of its relative weights.
  double threshold = 0;
};

/// Appends the rings from time `unit` to `unit` + 1, in order.
void add_rings(const Site& site, const RandomStream& stream, std::uint32_t unit,
               std::vector<Ring>& rings);

/// The relative weight of a pair factor.
inline double pair_weight(const Site& site, const Term& term, Value own, Value other) {
  const Table& table = site.table(term);
  return table.relative(term.position == 0 ? table.pair_entry(own, other)
                                           : table.pair_entry(other, own));
}

}  // namespace locus
