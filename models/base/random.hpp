#pragma once

#include <Random123/philox.h>

#include <array>
#include <cstdint>
#include <span>
#include <utility>

namespace locus {

using RandomBlock = std::array<std::uint32_t, 4>;

/// Philox-4x32-10: 128 random bits that depend on the key and the counter alone.
inline RandomBlock philox(std::uint64_t key, const RandomBlock& counter) {
  const philox4x32_ctr_t block =
      philox4x32_R(10, {{counter[0], counter[1], counter[2], counter[3]}},
                   {{static_cast<std::uint32_t>(key), static_cast<std::uint32_t>(key >> 32U)}});
  return {block.v[0], block.v[1], block.v[2], block.v[3]};
}

inline std::uint64_t join_words(std::uint32_t high, std::uint32_t low) {
  return (std::uint64_t{high} << 32U) | low;
}

/// The top 53 bits as a number in [0, 1).
inline double to_unit(std::uint64_t bits) {
  return static_cast<double>(bits >> 11U) * 0x1p-53;
}

/// 64 random bits as an integer below `bound`; each is off its share by less than 2^-64.
inline std::uint64_t to_below(std::uint64_t bits, std::uint64_t bound) {
  return static_cast<std::uint64_t>((static_cast<__uint128_t>(bits) * bound) >> 64U);
}

/// A seed whose randomness is independent of `seed`'s own, named by a word such as "pilot".
inline std::uint64_t derive_seed(std::uint64_t seed, const char* purpose, std::uint64_t index = 0) {
  RandomBlock block{static_cast<std::uint32_t>(index), static_cast<std::uint32_t>(index >> 32U),
                    ~0U, ~0U};
  for (; *purpose != '\0'; ++purpose) {
    block[3] ^= static_cast<unsigned char>(*purpose);
    block = philox(seed, block);
  }
  return join_words(block[0], block[1]);
}

/// A replayable sequence of draws, the same with every compiler and standard library.
class Random {
 public:
  /// Sequences that differ in the seed or in any of the three coordinates are independent.
  explicit Random(std::uint64_t seed, std::uint32_t sample = 0, std::uint32_t variable = 0,
                  std::uint32_t step = 0)
      : key_(seed), counter_{variable, step, first_draw, sample} {}

  std::uint64_t bits() {
    if (has_spare_) {
      has_spare_ = false;
      return spare_;
    }
    const RandomBlock block = philox(key_, counter_);
    if (++counter_[2] == 0) {
      key_ = derive_seed(key_, "continuation");
      counter_[2] = first_draw;
    }
    spare_ = join_words(block[2], block[3]);
    has_spare_ = true;
    return join_words(block[0], block[1]);
  }

  double uniform() { return to_unit(bits()); }
  std::uint64_t below(std::uint64_t bound) { return to_below(bits(), bound); }
  bool chance(double probability) { return uniform() < probability; }

  template <class T>
  void shuffle(std::span<T> items) {
    for (std::size_t size = items.size(); size > 1; --size) {
      std::swap(items[size - 1], items[below(size)]);
    }
  }

 private:
  // Lower draw numbers belong to RandomStream::word.
  static constexpr std::uint32_t first_draw = 1U << 16U;

  std::uint64_t key_;
  RandomBlock counter_;
  std::uint64_t spare_ = 0;
  bool has_spare_ = false;
};

/// All the randomness of one variable in one sample. Steps can be visited in any order, and again.
struct RandomStream {
  std::uint64_t seed = 0;
  std::uint32_t sample = 0;
  std::uint32_t variable = 0;

  /// As many draws as a step needs.
  Random at(std::uint32_t step) const { return Random(seed, sample, variable, step); }

  /// One word, independent of at(step), for `draw` < 65536. Four consecutive samples share a
  /// Philox block, so that vector code, whose lanes are samples, uses every word it generates.
  std::uint32_t word(std::uint32_t step, std::uint32_t draw) const {
    return philox(seed, {variable, step, draw, sample / 4})[sample % 4];
  }
};

}  // namespace locus
