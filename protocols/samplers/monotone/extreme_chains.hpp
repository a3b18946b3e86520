#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "locus/models/gibbs/model.hpp"

namespace locus {

/// A hardcore model on a bipartite graph. Call a state higher if it has more members on the first
/// side and fewer on the second. Updates with the same coins keep that order, so every run of the
/// chain stays between the two that start with one side full.
struct BipartiteHardcore {
  /// Judges by the tables alone.
  static std::optional<BipartiteHardcore> of(const Model& model);

  static constexpr unsigned coin_bits = 53;

  /// The variables in the order of a sweep: the first side, then the second.
  std::vector<Variable> order;
  std::uint32_t first_side = 0;
  /// All these are by place in that order.
  std::vector<std::uint32_t> first_neighbour{0};
  std::vector<std::uint32_t> neighbours;
  /// A variable with no member beside it becomes one if its coin is below this.
  std::vector<std::uint64_t> thresholds;
  /// By variable.
  std::vector<std::uint32_t> places;
};

/// The two extreme runs of one sample.
class ExtremePair {
 public:
  /// The model must outlive it.
  ExtremePair(const BipartiteHardcore& model, std::uint64_t seed, std::uint32_t sample);

  /// Its coins depend on the seed, the sample and `step` alone.
  void sweep(std::uint32_t step);
  bool has_met() const;
  /// Once they have met.
  State state() const;

 private:
  const BipartiteHardcore& model_;
  std::uint64_t seed_;
  /// A bit for each run.
  std::vector<std::uint8_t> members_;
};

/// The same for many independent samples at once, each in a bit of its own.
class ExtremeBatch {
 public:
  static constexpr std::uint32_t size = 256;

  ExtremeBatch(const BipartiteHardcore& model, std::uint64_t seed, std::uint32_t batch);

  void sweep(std::uint32_t step);
  /// The least and the most that v can be, from any start.
  std::array<Value, 2> range(std::uint32_t sample, Variable v) const;

  /// About what a sweep takes on one core.
  static double seconds_per_sweep(const BipartiteHardcore& model);

  /// A vector register that every processor has.
  using Word = std::uint64_t __attribute__((vector_size(16)));
  using Bits = std::array<Word, size / 128>;

 private:
  const BipartiteHardcore& model_;
  std::uint64_t seed_;
  std::vector<std::array<Bits, 2>> members_;
};

}  // namespace locus
