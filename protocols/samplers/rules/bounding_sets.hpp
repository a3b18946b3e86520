#pragma once

#include <bit>
#include <cstdint>
#include <span>

#include "locus/models/base/random.hpp"
#include "locus/protocols/samplers/rules/local_model.hpp"

// The update rule of coupling from the past, on sets of the values that a variable might have.

namespace locus {

/// A bit for each value. All the sets of a model have the same number of words.
using ValueSet = std::span<const std::uint64_t>;

inline std::size_t set_words(const Model& model) {
  return (model.largest_domain() + 63) / 64;
}
inline bool contains(ValueSet set, Value value) {
  return ((set[value / 64] >> (value % 64)) & 1U) != 0;
}
inline void insert(std::span<std::uint64_t> set, Value value) {
  set[value / 64] |= std::uint64_t{1} << (value % 64);
}
Value set_size(ValueSet set);
/// 0 for the empty set.
Value least_member(ValueSet set);

/// The values whose unary weight is not zero.
void fill_with_support(const Site& site, std::span<std::uint64_t> set);

/// The least and the greatest logarithm of a value's weight.
struct WeightRange {
  double low = 0;
  double high = 0;
};

/// Each own value's range, as the neighbours vary over their sets. `heard` has the sets one after
/// another by port, none of them empty.
void weight_ranges(const Site& site, std::span<const std::uint64_t> heard, std::size_t words,
                   std::span<WeightRange> ranges);

/// Replaces `own` by a set that holds the outcome of the update with this randomness, whichever
/// values of their sets the neighbours have. False, with no change, if no value is possible.
bool update_set(const Site& site, std::span<const std::uint64_t> heard, Random random,
                std::span<std::uint64_t> own);

}  // namespace locus
