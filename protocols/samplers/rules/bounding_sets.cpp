#include "locus/protocols/samplers/rules/bounding_sets.hpp"

#include <algorithm>
#include <vector>

#include "locus/protocols/samplers/rules/heat_bath.hpp"

namespace locus {
namespace {

constexpr double infinity = -log_zero;

template <class Visit>
void for_each_member(ValueSet set, const Visit& visit) {
  for (std::size_t index = 0; index < set.size(); ++index) {
    for (std::uint64_t word = set[index]; word != 0; word &= word - 1) {
      visit(static_cast<Value>(64 * index + std::countr_zero(word)));
    }
  }
}

/// Adds one factor's ranges at a time.
struct RangeSum {
  const Site& site;
  std::span<const std::uint64_t> heard;
  std::size_t words;
  std::span<WeightRange> ranges;

  ValueSet set_at(Port port) const { return heard.subspan(port * words, words); }

  void add_agreement(const Term& term, const Table& table) const {
    const ValueSet other = set_at(term.peers);
    const bool is_certain = set_size(other) == 1;
    const std::array<double, 2> logs{table.log_weight(0), table.log_weight(1)};
    for (Value value = 0; value < ranges.size(); ++value) {
      const double one = logs[contains(other, value) ? 1 : 0];
      const double another = is_certain ? one : logs[0];
      ranges[value].low += std::min(one, another);
      ranges[value].high += std::max(one, another);
    }
  }

  void add_count(const Term& term, const Table& table) const {
    std::uint32_t fewest = 0;
    std::uint32_t most = 0;
    for (std::uint32_t position = 0; position < table.arity(); ++position) {
      if (position == term.position) continue;
      const ValueSet other = set_at(site.port(term, position));
      fewest += contains(other, 0) ? 0 : 1;
      most += contains(other, 1) ? 1 : 0;
    }
    for (Value value = 0; value < 2; ++value) {
      const bool at_fewest = count_allows(table, fewest, value);
      const bool at_most = count_allows(table, most, value);
      if (!at_fewest || !at_most) ranges[value].low = log_zero;
      if (!at_fewest && !at_most) ranges[value].high = log_zero;
    }
  }

  void add_dense(const Term& term, const Table& table) const {
    thread_local std::vector<std::size_t> offsets;
    offsets.assign(1, 0);
    for (std::uint32_t position = 0; position < table.arity(); ++position) {
      if (position == term.position) continue;
      const ValueSet other = set_at(site.port(term, position));
      const std::size_t before = offsets.size();
      for_each_member(other, [&](Value value) {
        for (std::size_t i = 0; i < before; ++i) {
          offsets.push_back(offsets[i] + value * table.stride(position));
        }
      });
      offsets.erase(offsets.begin(), offsets.begin() + static_cast<std::ptrdiff_t>(before));
    }
    for (Value value = 0; value < ranges.size(); ++value) {
      WeightRange range{infinity, log_zero};
      for (const std::size_t offset : offsets) {
        const double weight = table.log_weight(offset + value * table.stride(term.position));
        range = {std::min(range.low, weight), std::max(range.high, weight)};
      }
      ranges[value].low += range.low;
      ranges[value].high += range.high;
    }
  }
};

double open_uniform(Random& random) {
  return (static_cast<double>(random.bits() >> 12U) + 0.5) * 0x1p-52;
}

/// The logarithm of an Exp(1) variable for each value. The value with the least excess of this over
/// the logarithm of its weight has the law of the conditional.
void draw_handicaps(Random& random, std::span<double> handicaps) {
  if (handicaps.size() == 2) {
    // Only the difference matters, and that is logistic.
    const double uniform = open_uniform(random);
    handicaps[0] = 0;
    handicaps[1] = std::log(uniform / (1 - uniform));
    return;
  }
  for (double& handicap : handicaps) handicap = std::log(-std::log(open_uniform(random)));
}

/// The d neighbours cannot hold all of the d + 1 colours with the least handicap.
double worst_winning_color(const Site& site, std::span<const double> handicaps) {
  std::vector<double> allowed;
  for (Value color = 0; color < handicaps.size(); ++color) {
    if (site.unary().allows(color)) allowed.push_back(handicaps[color]);
  }
  if (allowed.size() <= site.terms().size()) return infinity;
  const auto last = allowed.begin() + std::ssize(site.terms());
  std::ranges::nth_element(allowed, last);
  return *last;
}

}  // namespace

Value set_size(ValueSet set) {
  Value size = 0;
  for (const std::uint64_t word : set) size += count_bits(word);
  return size;
}

Value least_member(ValueSet set) {
  for (std::size_t index = 0; index < set.size(); ++index) {
    if (set[index] != 0) return static_cast<Value>(64 * index + std::countr_zero(set[index]));
  }
  return 0;
}

void fill_with_support(const Site& site, std::span<std::uint64_t> set) {
  std::ranges::fill(set, 0);
  for (Value value = 0; value < site.domain(); ++value) {
    if (site.unary().allows(value)) insert(set, value);
  }
}

void weight_ranges(const Site& site, std::span<const std::uint64_t> heard, std::size_t words,
                   std::span<WeightRange> ranges) {
  const Table& unary = site.unary();
  for (Value value = 0; value < ranges.size(); ++value) {
    ranges[value] = {unary.log_weight(value), unary.log_weight(value)};
  }
  const RangeSum sum{site, heard, words, ranges};
  for (const Term& term : site.terms()) {
    const Table& table = site.table(term);
    if (table.kind() == Table::Kind::agreement) sum.add_agreement(term, table);
    if (table.kind() == Table::Kind::count) sum.add_count(term, table);
    if (table.kind() == Table::Kind::dense) sum.add_dense(term, table);
  }
}

bool update_set(const Site& site, std::span<const std::uint64_t> heard, Random random,
                std::span<std::uint64_t> own) {
  thread_local std::vector<WeightRange> range_scratch;
  thread_local std::vector<double> handicap_scratch;
  range_scratch.resize(site.domain());
  handicap_scratch.resize(site.domain());
  const std::span<WeightRange> ranges = range_scratch;
  const std::span<double> handicaps = handicap_scratch;
  weight_ranges(site, heard, own.size(), ranges);
  draw_handicaps(random, handicaps);

  // Whatever the neighbours hold, the winner's score is no worse than this.
  double assured = infinity;
  for (Value value = 0; value < ranges.size(); ++value) {
    assured = std::min(assured, handicaps[value] - ranges[value].low);
  }
  const double worst = site.is_coloring() ? worst_winning_color(site, handicaps) : infinity;
  bool is_empty = true;
  for (Value value = 0; value < ranges.size(); ++value) {
    const double high = ranges[value].high;
    if (high == log_zero || handicaps[value] - high > assured || handicaps[value] > worst) continue;
    if (std::exchange(is_empty, false)) std::ranges::fill(own, 0);
    insert(own, value);
  }
  return !is_empty;
}

}  // namespace locus
