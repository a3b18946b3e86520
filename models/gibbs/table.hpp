#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace locus {

using Variable = std::uint32_t;
using Value = std::uint32_t;

inline constexpr double log_zero = -std::numeric_limits<double>::infinity();
inline constexpr Value max_domain = 1U << 20U;
/// The most entries that the dense tables of one model may hold together.
inline constexpr std::size_t max_table_entries = std::size_t{1} << 26U;

/// A non-negative number kept as its logarithm, and also exactly while it is an integer below 2^53.
struct Weight {
  double log = 0;
  /// NaN unless the weight is such an integer.
  double integer = 1;

  static Weight of(double weight);
  static Weight from_log(double log_weight);
  bool is_integral() const { return !std::isnan(integer); }
  Weight operator*(const Weight& other) const;
};

/// A weight for each assignment of an ordered scope. An assignment selects an *entry*. A dense
/// table has one for each assignment; a structured one has two, however large its scope.
class Table {
 public:
  enum class Kind : std::uint8_t {
    /// The last position changes fastest.
    dense,
    /// A pair: entry 1 if the two values are equal, else entry 0.
    agreement,
    /// Binary variables: entry 1, of weight 1, if the number of ones is in range; else weight 0.
    count,
  };

  static Table dense(std::vector<Value> domains, std::vector<Weight> weights);
  static Table of_weights(std::vector<Value> domains, const std::vector<double>& weights);
  static Table uniform(Value domain);
  static Table agreement(Value domain, Weight equal, Weight unequal);
  /// Dense when the arity is at most 2, so that a pair table is never of kind `count`.
  static Table count(std::uint32_t arity, std::int64_t fewest_ones, std::int64_t most_ones);

  Kind kind() const { return kind_; }
  std::uint32_t arity() const { return arity_; }
  Value domain(std::uint32_t position) const {
    return domains_[kind_ == Kind::count ? 0 : position];
  }
  /// Dense tables: how far the entry moves when the value at `position` grows by one.
  std::size_t stride(std::uint32_t position) const { return strides_[position]; }
  /// Count tables. No assignment is allowed if fewest_ones() > most_ones().
  std::uint32_t fewest_ones() const { return fewest_ones_; }
  std::uint32_t most_ones() const { return most_ones_; }

  std::size_t entry_count() const { return weights_.size(); }
  /// Tables of arity 2. For arity 1, the entry is the value.
  std::size_t pair_entry(Value first, Value second) const {
    return kind_ == Kind::agreement ? std::size_t{first == second} : first * strides_[0] + second;
  }
  std::size_t count_entry(std::uint32_t ones) const {
    return std::size_t{ones >= fewest_ones_ && ones <= most_ones_};
  }
  /// Any table. `value_at(position)` gives the assignment.
  template <class ValueAt>
  std::size_t entry_at(const ValueAt& value_at) const {
    if (kind_ == Kind::agreement) return pair_entry(value_at(0U), value_at(1U));
    std::size_t sum = 0;
    for (std::uint32_t position = 0; position < arity_; ++position) {
      sum += value_at(position) * (kind_ == Kind::count ? 1 : strides_[position]);
    }
    return kind_ == Kind::count ? count_entry(static_cast<std::uint32_t>(sum)) : sum;
  }
  std::size_t entry(std::span<const Value> values) const {
    return entry_at([values](std::uint32_t position) { return values[position]; });
  }

  const Weight& weight(std::size_t entry) const { return weights_[entry]; }
  /// log_zero for a weight of zero.
  double log_weight(std::size_t entry) const { return weights_[entry].log; }
  bool allows(std::size_t entry) const { return weights_[entry].log != log_zero; }
  /// The weight over the table's largest. It may underflow to 0 although allows(entry).
  double relative(std::size_t entry) const { return relative_[entry]; }
  std::span<const double> relatives() const { return relative_; }
  double log_max() const { return log_max_; }
  /// The logarithm of the smallest weight that is not zero.
  double log_min_positive() const { return log_min_positive_; }

  bool has_zero() const { return has_zero_; }
  bool is_all_zero() const { return log_max_ == log_zero; }
  /// Every relative weight is exactly 0 or 1.
  bool is_zero_one() const { return log_min_positive_ >= log_max_; }
  bool is_integral() const { return is_integral_; }

 private:
  Table(Kind kind, std::uint32_t arity, std::vector<Value> domains, std::vector<Weight> weights);

  Kind kind_;
  bool has_zero_ = false;
  bool is_integral_ = true;
  std::uint32_t arity_;
  std::uint32_t fewest_ones_ = 0;
  std::uint32_t most_ones_ = 0;
  double log_max_ = log_zero;
  double log_min_positive_ = std::numeric_limits<double>::infinity();
  std::vector<Value> domains_;
  std::vector<std::size_t> strides_;
  std::vector<Weight> weights_;
  std::vector<double> relative_;
};

/// The number of assignments to these domains. Throws a Refusal past max_table_entries.
std::size_t dense_size(std::span<const Value> domains);

/// Steps to the next assignment, the last position fastest. False once it wraps to all zeros.
bool next_assignment(std::span<Value> values, std::span<const Value> domains);

}  // namespace locus
