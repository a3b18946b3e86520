#include "locus/models/gibbs/table.hpp"

#include <algorithm>
#include <stdexcept>

#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

constexpr double not_an_integer = std::numeric_limits<double>::quiet_NaN();

double if_exact_integer(double number) {
  return number < 0x1p53 && number == std::floor(number) ? number : not_an_integer;
}

}  // namespace

Weight Weight::of(double weight) {
  if (!std::isfinite(weight) || weight < 0) {
    throw InputError("a weight must be finite and not negative, but one is {}", weight);
  }
  return {std::log(weight), if_exact_integer(weight)};
}

Weight Weight::from_log(double log_weight) {
  if (log_weight == log_zero) return {log_zero, 0};
  return {log_weight, log_weight == 0 ? 1 : not_an_integer};
}

Weight Weight::operator*(const Weight& other) const {
  if (log == log_zero || other.log == log_zero) return {log_zero, 0};
  return {log + other.log, if_exact_integer(integer * other.integer)};
}

Table::Table(Kind kind, std::uint32_t arity, std::vector<Value> domains,
             std::vector<Weight> weights)
    : kind_(kind), arity_(arity), domains_(std::move(domains)), weights_(std::move(weights)) {
  for (const Weight& weight : weights_) {
    log_max_ = std::max(log_max_, weight.log);
    is_integral_ = is_integral_ && weight.is_integral();
    if (weight.log == log_zero) {
      has_zero_ = true;
    } else {
      log_min_positive_ = std::min(log_min_positive_, weight.log);
    }
  }
  relative_.reserve(weights_.size());
  for (const Weight& weight : weights_) {
    relative_.push_back(weight.log == log_zero ? 0 : std::exp(weight.log - log_max_));
  }
}

Table Table::dense(std::vector<Value> domains, std::vector<Weight> weights) {
  if (weights.size() != dense_size(domains)) {
    throw std::invalid_argument("a dense table needs one weight for each assignment");
  }
  const auto arity = static_cast<std::uint32_t>(domains.size());
  Table table(Kind::dense, arity, std::move(domains), std::move(weights));
  table.strides_.assign(arity, 1);
  for (std::uint32_t position = arity; position > 1; --position) {
    table.strides_[position - 2] = table.strides_[position - 1] * table.domains_[position - 1];
  }
  return table;
}

Table Table::of_weights(std::vector<Value> domains, const std::vector<double>& weights) {
  std::vector<Weight> converted(weights.size());
  std::ranges::transform(weights, converted.begin(), Weight::of);
  return dense(std::move(domains), std::move(converted));
}

Table Table::uniform(Value domain) {
  return dense({domain}, std::vector<Weight>(domain));
}

Table Table::agreement(Value domain, Weight equal, Weight unequal) {
  if (domain == 1) {
    // Two values cannot differ, so `unequal` must not count towards the maximum.
    return dense({1, 1}, {equal});
  }
  return {Kind::agreement, 2, {domain, domain}, {unequal, equal}};
}

Table Table::count(std::uint32_t arity, std::int64_t fewest_ones, std::int64_t most_ones) {
  fewest_ones = std::max<std::int64_t>(fewest_ones, 0);
  most_ones = std::min<std::int64_t>(most_ones, arity);
  if (arity <= 2) {
    std::vector<Weight> weights;
    for (std::int64_t entry = 0; entry < (std::int64_t{1} << arity); ++entry) {
      const std::int64_t ones = entry / 2 + entry % 2;
      weights.push_back(Weight::of(ones >= fewest_ones && ones <= most_ones ? 1 : 0));
    }
    return dense(std::vector<Value>(arity, 2), std::move(weights));
  }
  const bool possible = fewest_ones <= most_ones;
  Table table(Kind::count, arity, {2}, {Weight::of(0), Weight::of(possible ? 1 : 0)});
  table.fewest_ones_ = possible ? static_cast<std::uint32_t>(fewest_ones) : 1;
  table.most_ones_ = possible ? static_cast<std::uint32_t>(most_ones) : 0;
  table.has_zero_ = fewest_ones > 0 || most_ones < arity;
  return table;
}

std::size_t dense_size(std::span<const Value> domains) {
  std::size_t size = 1;
  for (const Value domain : domains) {
    size *= domain;
    if (size > max_table_entries) {
      throw Refusal("a table over {} would have more than the limit of {} entries",
                    counted(domains.size(), "variable"), with_commas(max_table_entries));
    }
  }
  return size;
}

bool next_assignment(std::span<Value> values, std::span<const Value> domains) {
  for (std::size_t position = values.size(); position-- > 0;) {
    if (++values[position] < domains[position]) return true;
    values[position] = 0;
  }
  return false;
}

}  // namespace locus
