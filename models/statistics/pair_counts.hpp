#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "locus/models/gibbs/table.hpp"

namespace locus {

/// Independent samples of two values, each of which may be known only to lie in a range.
class PairCounts {
 public:
  /// The least and the most.
  using Range = std::array<Value, 2>;

  PairCounts(Value first_domain, Value second_domain) : domains_{first_domain, second_domain} {}

  void add(Range first, Range second) { ++counts_[{first, second}]; }
  std::uint64_t size() const;
  /// The samples in which a range holds several values.
  std::uint64_t undecided() const;
  /// The frequencies among the others, by the first value. Empty past 1,024 entries.
  std::vector<std::vector<double>> joint() const;

  /// Except with probability `delta`, the total variation between the joint law and the product of
  /// its marginals is at least this. Each sample's own law may be off by `bias`.
  double dependence_at_least(double delta, double bias) const;

 private:
  std::vector<Value> commonest(std::size_t side) const;
  double covariance_at_least(std::array<Value, 2> values, double miss, double bias) const;

  std::array<Value, 2> domains_;
  std::map<std::array<Range, 2>, std::uint64_t> counts_;
};

}  // namespace locus
