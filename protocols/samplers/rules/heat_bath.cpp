#include "locus/protocols/samplers/rules/heat_bath.hpp"

#include <numeric>

namespace locus {
namespace {

/// Calls `apply(value, table, entry)` with the entry that each own value selects in each factor.
template <class Apply>
void for_each_entry(const Site& site, std::span<const Value> heard, const Apply& apply) {
  const Value domain = site.domain();
  for (const Term& term : site.terms()) {
    const Table& table = site.table(term);
    if (table.kind() == Table::Kind::agreement) {
      const Value other = heard[term.peers];
      for (Value value = 0; value < domain; ++value) apply(value, table, value == other ? 1 : 0);
      continue;
    }
    const bool is_dense = table.kind() == Table::Kind::dense;
    std::size_t sum = 0;
    for (std::uint32_t position = 0; position < table.arity(); ++position) {
      if (position == term.position) continue;
      sum += heard[site.port(term, position)] * (is_dense ? table.stride(position) : 1);
    }
    for (Value value = 0; value < domain; ++value) {
      apply(value, table,
            is_dense ? sum + value * table.stride(term.position)
                     : std::size_t{count_allows(table, static_cast<std::uint32_t>(sum), value)});
    }
  }
}

bool conditional_by_logarithms(const Site& site, std::span<const Value> heard,
                               std::span<double> weights) {
  for (Value value = 0; value < weights.size(); ++value) {
    weights[value] = site.unary().log_weight(value);
  }
  for_each_entry(site, heard, [&](Value value, const Table& table, std::size_t entry) {
    weights[value] += table.log_weight(entry);
  });
  const double largest = std::ranges::max(weights);
  for (double& weight : weights) weight = weight == log_zero ? 0 : std::exp(weight - largest);
  return largest != log_zero;
}

Value redraw_color(const Site& site, std::span<const Value> heard, const Coin& coin) {
  thread_local std::vector<std::uint64_t> taken;
  taken = site.prior().barred;
  for (const Term& term : site.terms()) {
    const Value color = heard[term.peers];
    taken[color / 64] |= std::uint64_t{1} << (color % 64);
  }
  return pick_free(taken, site.domain(), coin);
}

}  // namespace

bool conditional(const Site& site, std::span<const Value> heard, std::span<double> weights) {
  std::ranges::copy(site.unary().relatives(), weights.begin());
  for_each_entry(site, heard, [&](Value value, const Table& table, std::size_t entry) {
    weights[value] *= table.relative(entry);
  });
  // No factor exceeds 1, so whatever underflowed is negligible beside a weight of this size.
  constexpr double trusted = 1e-200;
  return std::ranges::max(weights) > trusted || conditional_by_logarithms(site, heard, weights);
}

Value redraw(const Site& site, std::span<const Value> heard, const Coin& coin) {
  if (site.is_coloring()) return redraw_color(site, heard, coin);
  thread_local std::vector<double> scratch;
  scratch.resize(site.domain());
  const std::span<double> sums = scratch;
  if (!conditional(site, heard, sums)) return no_value;
  std::partial_sum(sums.begin(), sums.end(), sums.begin());
  return coin.decide([sums](std::uint64_t bits) { return pick(sums, bits); });
}

Value first_value(const Site& site, const Start& start, const RandomStream& stream) {
  if (start.kind == Start::Kind::given) return start.state[site.variable()];
  if (start.kind == Start::Kind::zeros) return 0;
  return propose(site.prior(), Coin({stream, 0, draw::start}));
}

}  // namespace locus
