#pragma once

#include <cstdint>
#include <span>

#include "locus/models/gibbs/table.hpp"

// The check that each factor makes in an iteration of LocalMetropolis, lazy or not.

namespace locus {

/// What a variable has, and what it would like.
struct Move {
  Value value = 0;
  Value proposal = 0;
  bool active = true;
};

/// A check of a dense table has a term for each subset of its scope.
constexpr std::uint32_t max_checked_arity = 26;
/// How much of a check's coin counts, and is sent.
constexpr unsigned coin_bits = 53;

/// A variable is active if its word is below this.
inline std::uint64_t activity_threshold(double probability) {
  return static_cast<std::uint64_t>(probability * 0x1p32);
}

/// Otherwise the check is certain to pass or to fail.
inline bool needs_coin(const Table& table) {
  return !table.is_zero_one();
}

/// The product, over the non-empty sets of active members, of the table's relative weight with
/// those members' proposals and the others' values. `members` is in the order of the scope.
double pass_probability(const Table& table, std::span<const Move> members);

}  // namespace locus
