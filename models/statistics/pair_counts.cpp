#include "locus/models/statistics/pair_counts.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "locus/models/statistics/distributions.hpp"

namespace locus {

std::uint64_t PairCounts::size() const {
  std::uint64_t sum = 0;
  for (const auto& [ranges, count] : counts_) sum += count;
  return sum;
}

std::uint64_t PairCounts::undecided() const {
  std::uint64_t sum = 0;
  for (const auto& [ranges, count] : counts_) {
    if (ranges[0][0] != ranges[0][1] || ranges[1][0] != ranges[1][1]) sum += count;
  }
  return sum;
}

std::vector<std::vector<double>> PairCounts::joint() const {
  const auto decided = static_cast<double>(size() - undecided());
  if (std::uint64_t{domains_[0]} * domains_[1] > 1024 || decided == 0) return {};
  std::vector shares(domains_[0], std::vector<double>(domains_[1]));
  for (const auto& [ranges, count] : counts_) {
    if (ranges[0][0] != ranges[0][1] || ranges[1][0] != ranges[1][1]) continue;
    shares[ranges[0][0]][ranges[1][0]] = static_cast<double>(count) / decided;
  }
  return shares;
}

std::vector<Value> PairCounts::commonest(std::size_t side) const {
  std::vector<std::uint64_t> times(domains_[side]);
  for (const auto& [ranges, count] : counts_) times[ranges[side][0]] += count;
  std::vector<Value> values(times.size());
  std::iota(values.begin(), values.end(), 0);
  std::ranges::stable_sort(values, std::greater(), [&](Value value) { return times[value]; });
  values.resize(std::min<std::size_t>(values.size(), 8));
  return values;
}

/// In size, between the events that the first and the second have these values. It is
/// P(both)·P(neither) − P(only the first)·P(only the second).
double PairCounts::covariance_at_least(std::array<Value, 2> values, double miss,
                                       double bias) const {
  const std::uint64_t trials = size();
  std::array<Interval, 4> cells;
  for (unsigned cell = 0; cell < cells.size(); ++cell) {
    std::uint64_t surely = 0;
    std::uint64_t perhaps = 0;
    for (const auto& [ranges, count] : counts_) {
      bool must = true;
      bool may = true;
      for (std::size_t side = 0; side < 2; ++side) {
        const auto [least, most] = ranges[side];
        const bool can_hit = least <= values[side] && values[side] <= most;
        const bool can_miss = least != values[side] || most != values[side];
        const bool wants_hit = ((cell >> side) & 1U) != 0;
        may = may && (wants_hit ? can_hit : can_miss);
        must = must && !(wants_hit ? can_miss : can_hit);
      }
      surely += must ? count : 0;
      perhaps += may ? count : 0;
    }
    cells[cell] = {std::max(0.0, binomial_interval(surely, trials, miss).low - bias),
                   binomial_interval(perhaps, trials, miss).high + bias};
  }
  return std::max(cells[0].low * cells[3].low - cells[1].high * cells[2].high,
                  cells[1].low * cells[2].low - cells[0].high * cells[3].high);
}

// Two events are off independence by twice their covariance, and the values by at least as much.
double PairCounts::dependence_at_least(double delta, double bias) const {
  // Of two values, either says the same. The risk is shared by all pairs, tried or not.
  const auto events = [](Value domain) { return domain == 2 ? 1.0 : domain; };
  const double miss = delta / (4 * events(domains_[0]) * events(domains_[1]));
  double best = 0;
  const std::vector<Value> seconds = commonest(1);
  for (const Value first : commonest(0)) {
    for (const Value second : seconds) {
      best = std::max(best, 2 * covariance_at_least({first, second}, miss, bias));
    }
  }
  return best;
}

}  // namespace locus
