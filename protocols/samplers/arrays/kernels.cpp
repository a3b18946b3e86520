#include "locus/protocols/samplers/arrays/kernels.hpp"

#include <algorithm>
#include <bit>

#include "locus/protocols/samplers/rules/filter.hpp"
#include "locus/protocols/samplers/rules/local_model.hpp"

// Vectors without a fixed size cannot be kept in arrays; the other two add only compile time.
#define HWY_DISABLED_TARGETS \
  (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | HWY_SSSE3 | HWY_AVX3_DL)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "locus/protocols/samplers/arrays/kernels.cpp"
#include <hwy/foreach_target.h>
// This must come second.
#include <hwy/highway.h>

#include "locus/protocols/samplers/arrays/philox_lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace locus::HWY_NAMESPACE {
namespace {

constexpr hn::ScalableTag<float> df;
constexpr hn::ScalableTag<std::int32_t> di;
constexpr hn::ScalableTag<std::uint8_t> db;
constexpr hn::Rebind<std::uint8_t, decltype(di)> db_narrow;
using Floats = hn::Vec<decltype(df)>;
using Ints = hn::Vec<decltype(di)>;
constexpr std::size_t width = hn::MaxLanes(df);
constexpr std::size_t byte_width = hn::MaxLanes(db);
constexpr float float_error = 0x1p-23F;

template <class D>
HWY_INLINE LaneMask bits_of(D d, hn::Mask<D> mask) {
  LaneMask bits = 0;
  hn::StoreMaskBits(d, mask, reinterpret_cast<std::uint8_t*>(&bits));
  return bits;
}

template <class D>
HWY_INLINE hn::Mask<D> mask_of(D d, LaneMask bits) {
  static_assert(std::endian::native == std::endian::little);
  return hn::LoadMaskBits(d, reinterpret_cast<const std::uint8_t*>(&bits));
}

HWY_INLINE Ints widened(const ValueLanes& values, std::size_t lane) {
  return hn::PromoteTo(di, hn::LoadU(db_narrow, &values[lane]));
}

HWY_INLINE Ints integers(std::size_t value) {
  return hn::Set(di, static_cast<std::int32_t>(value));
}

HWY_INLINE Floats unit_coins(const WordLanes& coins, std::size_t lane) {
  const Ints top = hn::BitCast(di, hn::ShiftRight<8>(hn::Load(du, &coins[lane])));
  return hn::Mul(hn::ConvertTo(df, top), hn::Set(df, 0x1p-24F));
}

HWY_INLINE Floats where_equal(Ints first, Ints second, Floats equal, Floats unequal) {
  return hn::IfThenElse(hn::RebindMask(df, hn::Eq(first, second)), equal, unequal);
}

HWY_INLINE Floats look_up(const float* weights, std::size_t count, Ints entries) {
  if (count > width) return hn::GatherIndex(df, weights, entries);
  return hn::TableLookupLanes(hn::LoadU(df, weights), hn::IndicesFromVec(df, entries));
}

LaneMask below(const WordLanes& words, std::uint32_t threshold) {
  LaneMask mask = 0;
  for (std::size_t lane = 0; lane < lane_count; lane += width) {
    mask |= bits_of(du, hn::Lt(hn::Load(du, &words[lane]), hn::Set(du, threshold))) << lane;
  }
  return mask;
}

LaneMask beats(const WordLanes* words, Variable v, std::span<const Vertex> rivals) {
  if (rivals.empty()) return ~LaneMask{0};
  LaneMask mask = 0;
  for (std::size_t lane = 0; lane < lane_count; lane += width) {
    auto best = hn::Zero(du);
    for (const Vertex rival : rivals) best = hn::Max(best, hn::Load(du, &words[rival][lane]));
    mask |= bits_of(du, hn::Lt(best, hn::Load(du, &words[v][lane]))) << lane;
  }
  return mask;
}

LaneMask choose_uniform(Value domain, const WordLanes& coins, ValueLanes& chosen) {
  LaneMask unsure = 0;
#pragma GCC unroll 8
  for (std::size_t lane = 0; lane < lane_count; lane += width) {
    const auto scaled = hn::Mul(hn::ShiftRight<8>(hn::Load(du, &coins[lane])), hn::Set(du, domain));
    const Ints value = hn::BitCast(di, hn::ShiftRight<24>(scaled));
    hn::StoreU(hn::DemoteTo(db_narrow, value), db_narrow, &chosen[lane]);
    const Ints fraction = hn::And(hn::BitCast(di, scaled), integers(0xffffff));
    unsure |= bits_of(di, hn::Gt(fraction, integers(0x1000000 - domain))) << lane;
  }
  return unsure;
}

/// Multiplies by one of two weights, as the neighbour has the value `key` or not.
HWY_INLINE void weigh_two_ways(const ValueLanes& other, Value key, float equal, float unequal,
                               Lanes<float>& weights) {
#pragma GCC unroll 8
  for (std::size_t lane = 0; lane < lane_count; lane += width) {
    const Floats factor =
        where_equal(widened(other, lane), integers(key), hn::Set(df, equal), hn::Set(df, unequal));
    hn::Store(hn::Mul(hn::Load(df, &weights[lane]), factor), df, &weights[lane]);
  }
}

void weigh_by_any_table(const LaneModel& model, const Incidence& incidence,
                        const ValueLanes* values, Lanes<float>* weights) {
  const Table& table = model.model.table(incidence.factor);
  const float* entries = model.table(incidence.factor);
  const auto scope = model.model.scope(incidence.factor);
  const bool is_dense = table.kind() == Table::Kind::dense;
  for (std::size_t lane = 0; lane < lane_count; lane += width) {
    Ints sum = hn::Zero(di);
    for (std::uint32_t position = 0; position < scope.size(); ++position) {
      if (position == incidence.position) continue;
      const Ints other = widened(values[scope[position]], lane);
      sum = hn::Add(sum, is_dense ? hn::Mul(other, integers(table.stride(position))) : other);
    }
    for (Value value = 0; value < table.domain(incidence.position); ++value) {
      Floats weight = hn::Load(df, &weights[value][lane]);
      if (is_dense) {
        const Ints entry = hn::Add(sum, integers(value * table.stride(incidence.position)));
        weight = hn::Mul(weight, look_up(entries, table.entry_count(), entry));
      } else {
        const auto allowed = value == 0 ? hn::Not(hn::Lt(sum, integers(table.fewest_ones())))
                                        : hn::Lt(sum, integers(table.most_ones()));
        weight = hn::IfThenElseZero(hn::RebindMask(df, allowed), weight);
      }
      hn::Store(weight, df, &weights[value][lane]);
    }
  }
}

HWY_INLINE void weigh(const LaneModel& model, const Incidence& incidence, const ValueLanes* values,
                      Value domain, Lanes<float>* weights) {
  const Table& table = model.model.table(incidence.factor);
  const std::uint32_t across = 1 - incidence.position;
  const bool is_agreement = table.kind() == Table::Kind::agreement;
  if (!is_agreement && (table.arity() != 2 || table.domain(across) != 2)) {
    return weigh_by_any_table(model, incidence, values, weights);
  }
  const float* entries = model.table(incidence.factor);
  const ValueLanes& other = values[model.model.scope(incidence.factor)[across]];
  for (Value value = 0; value < domain; ++value) {
    if (is_agreement) {
      weigh_two_ways(other, value, entries[1], entries[0], weights[value]);
    } else {
      const float* row = entries + value * table.stride(incidence.position);
      weigh_two_ways(other, 0, row[0], row[table.stride(across)], weights[value]);
    }
  }
}

LaneMask choose(const LaneModel& model, Variable v, std::span<const Incidence> factors,
                const ValueLanes* values, const WordLanes& coins, Lanes<float>* weights,
                ValueLanes& chosen) {
  const Value domain = model.model.domain(v);
  const float* unary = model.unary(v);
  for (Value value = 0; value < domain; ++value) {
    const Floats weight = hn::Set(df, unary[value]);
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < lane_count; lane += width) {
      hn::Store(weight, df, &weights[value][lane]);
    }
  }
  for (const Incidence& incidence : factors) weigh(model, incidence, values, domain, weights);

  // Each factor and each sum rounds, in the total as well as in a running sum.
  const Floats error =
      hn::Set(df, static_cast<float>(2 * factors.size() + domain + 8) * float_error);
  // This covers whatever has underflowed, and so every total that is zero or nearly so.
  const Floats least_margin = hn::Set(df, 0x1p-100F);
  LaneMask unsure = 0;
  for (std::size_t lane = 0; lane < lane_count; lane += width) {
    Floats total = hn::Load(df, &weights[0][lane]);
    for (Value value = 1; value < domain; ++value) {
      total = hn::Add(total, hn::Load(df, &weights[value][lane]));
    }
    Floats excess = hn::Mul(unit_coins(coins, lane), total);
    Floats nearest = total;
    Ints count = integers(domain - 1);
    for (Value value = 0; value + 1 < domain; ++value) {
      excess = hn::Sub(excess, hn::Load(df, &weights[value][lane]));
      count = hn::Add(count, hn::ShiftRight<31>(hn::BitCast(di, excess)));
      nearest = hn::Min(nearest, hn::Abs(excess));
    }
    hn::StoreU(hn::DemoteTo(db_narrow, count), db_narrow, &chosen[lane]);
    unsure |= bits_of(df, hn::Le(nearest, hn::Max(hn::Mul(total, error), least_margin))) << lane;
  }
  return unsure;
}

LaneMask choose_by_count(const CountThresholds& thresholds, std::span<const Vertex> neighbours,
                         const ValueLanes* values, const WordLanes& coins, ValueLanes& chosen) {
  ValueLanes ones;
#pragma GCC unroll 4
  for (std::size_t lane = 0; lane < lane_count; lane += byte_width) {
    auto sum = hn::Zero(db);
    for (const Vertex other : neighbours) sum = hn::Add(sum, hn::Load(db, &values[other][lane]));
    hn::Store(sum, db, &ones[lane]);
  }
  LaneMask is_one = 0;
  Floats nearest = hn::Set(df, 1);
#pragma GCC unroll 8
  for (std::size_t lane = 0; lane < lane_count; lane += width) {
    const Floats gap =
        hn::Sub(look_up(thresholds.data(), neighbours.size() + 1, widened(ones, lane)),
                unit_coins(coins, lane));
    is_one |= bits_of(df, hn::Lt(gap, hn::Zero(df))) << lane;
    nearest = hn::Min(nearest, hn::Abs(gap));
  }
#pragma GCC unroll 4
  for (std::size_t lane = 0; lane < lane_count; lane += byte_width) {
    hn::Store(hn::IfThenElseZero(mask_of(db, is_one >> lane), hn::Set(db, 1)), db, &chosen[lane]);
  }
  // A close call is so rare that it is not worth finding its lane.
  return hn::AllTrue(df, hn::Gt(nearest, hn::Set(df, 2 * float_error))) ? 0 : ~LaneMask{0};
}

HWY_INLINE LaneMask equal_lanes(const ValueLanes& first, const ValueLanes& second) {
  LaneMask mask = 0;
#pragma GCC unroll 4
  for (std::size_t lane = 0; lane < lane_count; lane += byte_width) {
    mask |= bits_of(db, hn::Eq(hn::Load(db, &first[lane]), hn::Load(db, &second[lane]))) << lane;
  }
  return mask;
}

HWY_INLINE LaneMask check_inequality(Variable u, Variable v, const MoveLanes& moves) {
  const LaneMask u_moves = moves.active[u];
  const LaneMask v_moves = moves.active[v];
  return ~((u_moves & equal_lanes(moves.proposals[u], moves.values[v])) |
           (v_moves & equal_lanes(moves.values[u], moves.proposals[v])) |
           (u_moves & v_moves & equal_lanes(moves.proposals[u], moves.proposals[v])));
}

LaneMask check_count(const Table& table, std::span<const Variable> scope, const MoveLanes& moves) {
  LaneMask passed = ~LaneMask{0};
  for (const Variable v : scope) passed &= ~moves.active[v];
  const Ints zero = hn::Zero(di);
  const Ints one = integers(1);
  for (std::size_t lane = 0; lane < lane_count; lane += width) {
    Ints ones = zero;
    Ints active = zero;
    Ints rising = zero;
    Ints falling = zero;
    for (const Variable v : scope) {
      const Ints value = widened(moves.values[v], lane);
      const Ints proposal = widened(moves.proposals[v], lane);
      const Ints moving = hn::IfThenElseZero(mask_of(di, moves.active[v] >> lane), one);
      ones = hn::Add(ones, value);
      active = hn::Add(active, moving);
      rising = hn::Add(rising, hn::And(moving, hn::AndNot(value, proposal)));
      falling = hn::Add(falling, hn::And(moving, hn::AndNot(proposal, value)));
    }
    const Ints most = hn::Add(ones, hn::IfThenElse(hn::Eq(falling, active), hn::Neg(one), rising));
    const Ints fewest =
        hn::Sub(ones, hn::IfThenElse(hn::Eq(rising, active), hn::Neg(one), falling));
    const auto fails = hn::Or(hn::Lt(fewest, integers(table.fewest_ones())),
                              hn::Gt(most, integers(table.most_ones())));
    passed |= bits_of(di, hn::Not(fails)) << lane;
  }
  return passed;
}

/// Multiplies by the table's weight, with the proposals of the members in `set`, where all of
/// those are active.
HWY_INLINE void weigh_subset(const LaneModel& model, Factor f, std::uint32_t set,
                             const MoveLanes& moves, Lanes<float>& product) {
  const Table& table = model.model.table(f);
  const auto scope = model.model.scope(f);
  const float* entries = model.table(f);
  std::array<const ValueLanes*, max_checked_arity> sources;
  LaneMask counts = ~LaneMask{0};
  for (std::uint32_t position = 0; position < scope.size(); ++position) {
    const bool proposes = ((set >> position) & 1U) != 0;
    sources[position] = (proposes ? moves.proposals : moves.values) + scope[position];
    if (proposes) counts &= moves.active[scope[position]];
  }
  const bool is_agreement = table.kind() == Table::Kind::agreement;
  for (std::size_t lane = 0; lane < lane_count && counts != 0; lane += width) {
    Ints entry = widened(*sources[scope.size() - 1], lane);
    for (std::uint32_t position = 0; position + 1 < scope.size() && !is_agreement; ++position) {
      const Ints value = widened(*sources[position], lane);
      entry = hn::Add(entry, hn::Mul(value, integers(table.stride(position))));
    }
    Floats weight = is_agreement ? where_equal(entry, widened(*sources[0], lane),
                                               hn::Set(df, entries[1]), hn::Set(df, entries[0]))
                                 : look_up(entries, table.entry_count(), entry);
    if (~counts != 0) weight = hn::IfThenElse(mask_of(df, counts >> lane), weight, hn::Set(df, 1));
    hn::Store(hn::Mul(hn::Load(df, &product[lane]), weight), df, &product[lane]);
  }
}

LaneVerdict check_by_weights(const LaneModel& model, Factor f, const MoveLanes& moves,
                             const WordLanes& coins) {
  const Table& table = model.model.table(f);
  const std::uint32_t sets = 1U << table.arity();
  Lanes<float> product;
  product.fill(1);
  for (std::uint32_t set = 1; set < sets; ++set) weigh_subset(model, f, set, moves, product);

  const Floats margin = hn::Set(df, static_cast<float>(2 * sets + 4) * float_error);
  LaneVerdict verdict;
  for (std::size_t lane = 0; lane < lane_count; lane += width) {
    const Floats probability = hn::Load(df, &product[lane]);
    const Floats coin = needs_coin(table) ? unit_coins(coins, lane) : hn::Set(df, 0.5F);
    verdict.passed |= bits_of(df, hn::Lt(coin, probability)) << lane;
    verdict.unsure |= bits_of(df, hn::Le(hn::Abs(hn::Sub(coin, probability)), margin)) << lane;
  }
  return verdict;
}

LaneVerdict check(const LaneModel& model, Factor f, const MoveLanes& moves,
                  const WordLanes& coins) {
  const Table& table = model.model.table(f);
  const auto scope = model.model.scope(f);
  if (is_inequality(table)) return {check_inequality(scope[0], scope[1], moves)};
  if (table.kind() == Table::Kind::count) return {check_count(table, scope, moves)};
  return check_by_weights(model, f, moves, coins);
}

LaneMask adopt(LaneMask mask, const ValueLanes& from, ValueLanes& to) {
  const LaneMask changed = mask & ~equal_lanes(from, to);
#pragma GCC unroll 4
  for (std::size_t lane = 0; lane < lane_count; lane += byte_width) {
    const auto mixed = hn::IfThenElse(mask_of(db, mask >> lane), hn::Load(db, &from[lane]),
                                      hn::Load(db, &to[lane]));
    hn::Store(mixed, db, &to[lane]);
  }
  return changed;
}

const Kernels* target_kernels() {
  static constexpr Kernels all{words_by_sample, words_by_variable, below, beats, choose_uniform,
                               choose,          choose_by_count,   check, adopt};
  return &all;
}

}  // namespace
}  // namespace locus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace locus {

HWY_EXPORT(target_kernels);

const Kernels& kernels() {
  return *HWY_DYNAMIC_DISPATCH(target_kernels)();
}

std::vector<std::string> vector_targets() {
  std::vector<std::string> names;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    names.emplace_back(hwy::TargetName(target));
  }
  return names;
}

void use_vector_target(const std::string& name) {
  hwy::SetSupportedTargetsForTest(0);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    if (name == hwy::TargetName(target)) hwy::SetSupportedTargetsForTest(target);
  }
}

RoundKeys::RoundKeys(std::uint64_t seed) {
  for (std::uint64_t round = 0; round < keys.size(); ++round) {
    keys[round] = {seed + round * PHILOX_W32_0, (seed >> 32U) + round * PHILOX_W32_1};
  }
}

LaneModel::LaneModel(const Model& whole) : model(whole) {
  const auto add = [this](const std::vector<Table>& tables, std::vector<std::size_t>& firsts) {
    for (const Table& table : tables) {
      firsts.push_back(weights.size());
      weights.insert(weights.end(), table.relatives().begin(), table.relatives().end());
    }
  };
  add(model.unaries(), first_of_unary);
  add(model.tables(), first_of_table);
  weights.resize(weights.size() + lane_count);
}

}  // namespace locus
#endif
