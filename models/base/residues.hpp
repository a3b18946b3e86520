#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace locus {

/// A number modulo a prime below 2^31, so that no product overflows.
struct Residue {
  std::uint32_t value = 0;
  std::uint32_t prime = 0;

  Residue operator+(Residue other) const {
    const std::uint32_t sum = value + other.value;
    return {sum >= other.prime ? sum - other.prime : sum, other.prime};
  }
  Residue operator-() const { return {value == 0 ? 0 : prime - value, prime}; }
  Residue operator*(Residue other) const {
    return {static_cast<std::uint32_t>(std::uint64_t{value} * other.value % other.prime),
            other.prime};
  }
};

/// By Fermat's little theorem. Zero for zero.
Residue inverse_of(Residue number);

/// How many residues digits_from_residues needs for a number with this natural logarithm.
int residues_needed(double log_size);

/// The absolute value of an integer other than 0, in decimal, by the Chinese remainder theorem.
/// `residue_of` is given 1 modulo a prime. It returns 0 for a prime that should be passed over.
std::string digits_from_residues(double log_size, unsigned threads,
                                 const std::function<Residue(Residue one)>& residue_of);

}  // namespace locus
