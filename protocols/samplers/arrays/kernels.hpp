#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "locus/models/gibbs/model.hpp"

// The vector code. It works in single precision with 24 bits of each coin, and reports the lanes
// in which that is too close to call. Those are left to the scalar rule, so no result depends on
// the width of the vectors or on their rounding.

namespace locus {

constexpr std::uint32_t lane_count = 64;
/// A value must fit a byte.
constexpr Value max_lane_domain = 256;
using LaneMask = std::uint64_t;

template <class T>
struct alignas(64) Lanes : std::array<T, lane_count> {};
using ValueLanes = Lanes<std::uint8_t>;
using WordLanes = Lanes<std::uint32_t>;

/// Lanes are in the order in which vector code gets their words from Philox.
constexpr std::uint32_t sample_of_lane(std::uint32_t lane) {
  return 4 * (lane % 32 / 2) + 2 * (lane / 32) + lane % 2;
}
constexpr std::uint32_t lane_of_sample(std::uint32_t sample) {
  return 2 * (sample / 4) + 32 * (sample % 4 / 2) + sample % 2;
}

/// The keys of Philox's ten rounds.
struct RoundKeys {
  explicit RoundKeys(std::uint64_t seed);
  std::array<std::array<std::uint64_t, 2>, 10> keys{};
};

/// A model with its relative weights in single precision. Each table may be read a vector too far.
struct LaneModel {
  explicit LaneModel(const Model& whole);

  const float* unary(Variable v) const { return &weights[first_of_unary[model.unary_index(v)]]; }
  const float* table(Factor f) const { return &weights[first_of_table[model.table_index(f)]]; }

  const Model& model;
  std::vector<float> weights;
  std::vector<std::size_t> first_of_unary;
  std::vector<std::size_t> first_of_table;
};

/// The state of LocalMetropolis, by variable.
struct MoveLanes {
  const ValueLanes* values;
  const ValueLanes* proposals;
  const LaneMask* active;
};

/// The probability of the value 0, by the number of neighbours that are 1.
using CountThresholds = std::array<float, 32>;

struct LaneVerdict {
  LaneMask passed = 0;
  LaneMask unsure = 0;
};

struct Kernels {
  /// RandomStream::word for the 64 samples from `first_sample`, a multiple of 4.
  void (*words_by_sample)(const RoundKeys&, Variable, std::uint32_t step, std::uint32_t draw,
                          std::uint32_t first_sample, WordLanes& words);
  /// RandomStream::word for each of the variables, in one sample.
  void (*words_by_variable)(const RoundKeys&, std::span<const Variable>, std::uint32_t step,
                            std::uint32_t draw, std::uint32_t sample, std::uint32_t* words);
  LaneMask (*below)(const WordLanes& words, std::uint32_t threshold);
  /// Where v's word is greater than all its rivals'.
  LaneMask (*beats)(const WordLanes* words, Variable v, std::span<const Vertex> rivals);

  /// These three return the lanes that are unsure.
  LaneMask (*choose_uniform)(Value domain, const WordLanes& coins, ValueLanes& chosen);
  /// By v's unary weights and the given ones of its factors. `scratch` has a place for each value.
  LaneMask (*choose)(const LaneModel&, Variable v, std::span<const Incidence> factors,
                     const ValueLanes* values, const WordLanes& coins, Lanes<float>* scratch,
                     ValueLanes& chosen);

  /// For a binary variable whose conditional depends only on how many neighbours are 1.
  LaneMask (*choose_by_count)(const CountThresholds&, std::span<const Vertex> neighbours,
                              const ValueLanes* values, const WordLanes& coins, ValueLanes& chosen);

  /// `coins` is not read for a table that needs none.
  LaneVerdict (*check)(const LaneModel&, Factor, const MoveLanes&, const WordLanes& coins);
  /// Copies the lanes of the mask, and returns those that changed.
  LaneMask (*adopt)(LaneMask mask, const ValueLanes& from, ValueLanes& to);
};

/// Those of the best instruction set that this machine has.
const Kernels& kernels();

/// The instruction sets that were compiled in and that this machine has, the best first.
std::vector<std::string> vector_targets();
/// Makes kernels() choose one of them, for tests and benchmarks. No run may be under way.
void use_vector_target(const std::string& name);

}  // namespace locus
