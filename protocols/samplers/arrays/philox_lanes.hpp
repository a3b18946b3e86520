// Philox in vectors. It has no include guard: kernels.cpp reads it once for each instruction set.

#include <hwy/highway.h>

#include "locus/models/base/random.hpp"
#include "locus/protocols/samplers/arrays/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace locus::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<std::uint32_t> du;
constexpr hn::ScalableTag<std::uint64_t> dw;
using Wide = hn::Vec<decltype(dw)>;
constexpr std::size_t wide_width = hn::MaxLanes(dw);
constexpr std::size_t block_count = lane_count / 4;

// Each 32-bit word is the low half of a 64-bit lane, whose high half is ignored.

using Block = std::array<Wide, 4>;

HWY_INLINE Wide times(Wide words, std::uint32_t multiplier) {
#if HWY_TARGET == HWY_SCALAR
  return hn::Set(dw, (hn::GetLane(words) & 0xffffffffU) * multiplier);
#else
  return hn::MulEven(hn::BitCast(du, words), hn::Set(du, multiplier));
#endif
}

HWY_INLINE Block philox_round(const Block& block, const std::array<std::uint64_t, 2>& key) {
  const Wide first = times(block[0], PHILOX_M4x32_0);
  const Wide second = times(block[2], PHILOX_M4x32_1);
  return {hn::Xor(hn::ShiftRight<32>(second), hn::Xor(block[1], hn::Set(dw, key[0]))), second,
          hn::Xor(hn::ShiftRight<32>(first), hn::Xor(block[3], hn::Set(dw, key[1]))), first};
}

HWY_INLINE void store_pairs(Wide even, Wide odd, std::uint32_t* words) {
#if HWY_TARGET == HWY_SCALAR
  words[0] = static_cast<std::uint32_t>(hn::GetLane(even));
  words[1] = static_cast<std::uint32_t>(hn::GetLane(odd));
#else
  hn::Store(hn::OddEven(hn::BitCast(du, hn::ShiftLeft<32>(odd)), hn::BitCast(du, even)), du, words);
#endif
}

/// Sixteen blocks, whose counters differ from `counter` by `offsets` in one coordinate.
template <std::size_t Coordinate>
HWY_INLINE void philox_blocks(const RoundKeys& keys, const RandomBlock& counter,
                              const std::uint32_t* offsets, WordLanes& words) {
  const hn::Rebind<std::uint32_t, decltype(dw)> half;
  const Block base{hn::Set(dw, counter[0]), hn::Set(dw, counter[1]), hn::Set(dw, counter[2]),
                   hn::Set(dw, counter[3])};
  // A round is a chain of dependent steps, so two run side by side.
  for (std::size_t block = 0; block < block_count; block += 2 * wide_width) {
    const std::size_t next = block + wide_width;
    Block first = base;
    Block second = base;
    first[Coordinate] =
        hn::Add(base[Coordinate], hn::PromoteTo(dw, hn::LoadU(half, offsets + block)));
    second[Coordinate] =
        hn::Add(base[Coordinate], hn::PromoteTo(dw, hn::LoadU(half, offsets + next)));
#pragma GCC unroll 10
    for (const auto& key : keys.keys) {
      first = philox_round(first, key);
      second = philox_round(second, key);
    }
    store_pairs(first[0], first[1], &words[2 * block]);
    store_pairs(first[2], first[3], &words[2 * block + lane_count / 2]);
    store_pairs(second[0], second[1], &words[2 * next]);
    store_pairs(second[2], second[3], &words[2 * next + lane_count / 2]);
  }
}

inline void words_by_sample(const RoundKeys& keys, Variable v, std::uint32_t step,
                            std::uint32_t draw, std::uint32_t first_sample, WordLanes& words) {
  static constexpr std::array<std::uint32_t, block_count> offsets{0, 1, 2,  3,  4,  5,  6,  7,
                                                                  8, 9, 10, 11, 12, 13, 14, 15};
  philox_blocks<3>(keys, {v, step, draw, first_sample / 4}, offsets.data(), words);
}

inline void words_by_variable(const RoundKeys& keys, std::span<const Variable> variables,
                              std::uint32_t step, std::uint32_t draw, std::uint32_t sample,
                              std::uint32_t* words) {
  WordLanes blocks;
  const std::uint32_t* wanted = &blocks[lane_of_sample(sample % 4)];
  for (; variables.size() >= block_count; variables = variables.subspan(block_count)) {
    philox_blocks<0>(keys, {0, step, draw, sample / 4}, variables.data(), blocks);
#pragma GCC unroll 16
    for (std::size_t i = 0; i < block_count; ++i) *words++ = wanted[2 * i];
  }
  if (variables.empty()) return;
  std::array<Variable, block_count> rest{};
  std::ranges::copy(variables, rest.begin());
  philox_blocks<0>(keys, {0, step, draw, sample / 4}, rest.data(), blocks);
  for (std::size_t i = 0; i < variables.size(); ++i) words[i] = wanted[2 * i];
}

}  // namespace locus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
