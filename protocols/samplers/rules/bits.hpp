#pragma once

#include <cstdint>

namespace locus {

/// std::popcount is a library call unless the whole program is built for a recent processor.
constexpr std::uint32_t count_bits(std::uint64_t word) {
  word -= (word >> 1U) & 0x5555555555555555U;
  word = (word & 0x3333333333333333U) + ((word >> 2U) & 0x3333333333333333U);
  word = (word + (word >> 4U)) & 0x0f0f0f0f0f0f0f0fU;
  return static_cast<std::uint32_t>((word * 0x0101010101010101U) >> 56U);
}

}  // namespace locus
