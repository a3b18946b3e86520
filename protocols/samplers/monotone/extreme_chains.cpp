#include "locus/protocols/samplers/monotone/extreme_chains.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <span>

#include "locus/models/base/random.hpp"
#include "locus/protocols/samplers/arrays/kernels.hpp"
#include "locus/protocols/samplers/rules/exclusion.hpp"

namespace locus {
namespace {

constexpr std::uint64_t certain = std::uint64_t{1} << BipartiteHardcore::coin_bits;

/// By variable, 0 or 1. Nothing if there is an odd cycle.
std::optional<std::vector<int>> two_sides(const Model& model) {
  std::vector<int> sides(model.variable_count(), -1);
  for (Variable root = 0; root < sides.size(); ++root) {
    if (sides[root] >= 0) continue;
    sides[root] = 0;
    for (std::vector<Variable> open{root}; !open.empty();) {
      const Variable v = open.back();
      open.pop_back();
      for (const auto& [factor, position] : model.factors_of(v)) {
        const Variable other = model.scope(factor)[1 - position];
        if (sides[other] == sides[v]) return std::nullopt;
        if (sides[other] < 0) open.push_back(other);
        sides[other] = 1 - sides[v];
      }
    }
  }
  return sides;
}

/// The random words of one sweep, made in bulk.
class SweepWords {
 public:
  SweepWords(std::uint64_t seed, std::uint32_t step) : keys_(seed), step_(step) {}

  template <class T>
  T next() {
    constexpr std::size_t count = 8 * sizeof(T) / 32;
    static_assert(lane_count % count == 0);
    if (used_ == lane_count) {
      fill_(keys_, block_++, step_, 0, 0, words_);
      used_ = 0;
    }
    T result;
    std::memcpy(&result, &words_[used_], sizeof result);
    used_ += count;
    return result;
  }

 private:
  WordLanes words_{};
  decltype(Kernels::words_by_sample) fill_ = kernels().words_by_sample;
  RoundKeys keys_;
  std::uint32_t step_;
  std::uint32_t block_ = 0;
  std::size_t used_ = lane_count;
};

/// Compares a coin in each bit with the threshold, from the highest digit until all are settled.
ExtremeBatch::Bits coins_below(std::uint64_t threshold, SweepWords& words) {
  ExtremeBatch::Bits tied;
  tied.fill(~ExtremeBatch::Word{});
  if (threshold == certain) return tied;
  ExtremeBatch::Bits below{};
  for (threshold <<= 64 - BipartiteHardcore::coin_bits; threshold != 0; threshold <<= 1U) {
    const auto digits = words.next<ExtremeBatch::Bits>();
    const std::uint64_t digit = 0 - (threshold >> 63U);
    ExtremeBatch::Word any{};
#pragma GCC unroll 4
    for (std::size_t i = 0; i < tied.size(); ++i) {
      below[i] |= tied[i] & ~digits[i] & digit;
      tied[i] &= ~(digits[i] ^ digit);
      any |= tied[i];
    }
    if ((any[0] | any[1]) == 0) break;
  }
  return below;
}

}  // namespace

std::optional<BipartiteHardcore> BipartiteHardcore::of(const Model& model) {
  if (model.is_plainly_unsatisfiable() || !std::ranges::all_of(model.tables(), is_exclusion)) {
    return std::nullopt;
  }
  const Variable count = model.variable_count();
  for (Variable v = 0; v < count; ++v) {
    if (model.domain(v) != 2 || !(model.unary(v).allows(0) || model.factors_of(v).empty())) {
      return std::nullopt;
    }
  }
  const auto sides = two_sides(model);
  if (!sides) return std::nullopt;
  BipartiteHardcore result{.places = std::vector<std::uint32_t>(count)};
  for (const int side : {0, 1}) {
    result.first_side = static_cast<std::uint32_t>(result.order.size());
    for (Variable v = 0; v < count; ++v) {
      if ((*sides)[v] != side) continue;
      result.places[v] = static_cast<std::uint32_t>(result.order.size());
      result.order.push_back(v);
    }
  }
  for (const Variable v : result.order) {
    for (const auto& [factor, position] : model.factors_of(v)) {
      result.neighbours.push_back(result.places[model.scope(factor)[1 - position]]);
    }
    result.first_neighbour.push_back(static_cast<std::uint32_t>(result.neighbours.size()));
    const Table& unary = model.unary(v);
    const double chance = unary.relative(1) / (unary.relative(0) + unary.relative(1));
    result.thresholds.push_back(static_cast<std::uint64_t>(std::ldexp(chance, coin_bits)));
  }
  return result;
}

ExtremePair::ExtremePair(const BipartiteHardcore& model, std::uint64_t seed, std::uint32_t sample)
    : model_(model), seed_(derive_seed(seed, "pair", sample)), members_(model.first_side, 1) {
  members_.resize(model.order.size(), 2);
}

void ExtremePair::sweep(std::uint32_t step) {
  constexpr unsigned low_bits = BipartiteHardcore::coin_bits - 32;
  SweepWords words(seed_, step);
  // A store of a byte could change the vectors' own pointers, for all that the compiler knows.
  const std::span members(members_);
  const std::span neighbours(model_.neighbours);
  const std::span firsts(model_.first_neighbour);
  const std::span thresholds(model_.thresholds);
  for (std::size_t place = 0; place < members.size(); ++place) {
    std::uint64_t coin = std::uint64_t{words.next<std::uint32_t>()} << low_bits;
    if (coin >> low_bits == thresholds[place] >> low_bits) {
      coin |= words.next<std::uint32_t>() >> (32 - low_bits);
    }
    unsigned blocked = 3 * static_cast<unsigned>(coin >= thresholds[place]);
    for (auto at = firsts[place]; at < firsts[place + 1]; ++at) blocked |= members[neighbours[at]];
    members[place] = static_cast<std::uint8_t>(3 ^ blocked);
  }
}

bool ExtremePair::has_met() const {
  return std::ranges::all_of(members_, [](std::uint8_t both) { return both == 0 || both == 3; });
}

State ExtremePair::state() const {
  State values(members_.size());
  for (Variable v = 0; v < values.size(); ++v) values[v] = members_[model_.places[v]] & 1U;
  return values;
}

ExtremeBatch::ExtremeBatch(const BipartiteHardcore& model, std::uint64_t seed, std::uint32_t batch)
    : model_(model), seed_(derive_seed(seed, "batch", batch)), members_(model.order.size()) {
  for (std::uint32_t place = 0; place < members_.size(); ++place) {
    members_[place][place < model.first_side ? 0 : 1].fill(~ExtremeBatch::Word{});
  }
}

void ExtremeBatch::sweep(std::uint32_t step) {
  SweepWords words(seed_, step);
  for (std::uint32_t place = 0; place < members_.size(); ++place) {
    const Bits coins = coins_below(model_.thresholds[place], words);
    Bits first = coins;
    Bits second = coins;
    for (auto at = model_.first_neighbour[place]; at < model_.first_neighbour[place + 1]; ++at) {
      const std::array<Bits, 2>& other = members_[model_.neighbours[at]];
#pragma GCC unroll 4
      for (std::size_t i = 0; i < coins.size(); ++i) {
        first[i] &= ~other[0][i];
        second[i] &= ~other[1][i];
      }
    }
    members_[place][0] = first;
    members_[place][1] = second;
  }
}

std::array<Value, 2> ExtremeBatch::range(std::uint32_t sample, Variable v) const {
  const auto& [first, second] = members_[model_.places[v]];
  const auto bit = [&](const Bits& bits) {
    return static_cast<Value>((bits[sample / 128][sample / 64 % 2] >> (sample % 64)) & 1U);
  };
  return {bit(first) & bit(second), bit(first) | bit(second)};
}

double ExtremeBatch::seconds_per_sweep(const BipartiteHardcore& model) {
  double nanoseconds = 100 + static_cast<double>(model.neighbours.size());
  for (const std::uint64_t threshold : model.thresholds)
    nanoseconds += threshold == certain / 2 ? 8 : 60;
  return nanoseconds * 1e-9;
}

}  // namespace locus
