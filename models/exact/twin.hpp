#pragma once

#include <cmath>
#include <numbers>

#include "locus/models/exact/skew_factors.hpp"

namespace locus {

/// One quantity in two computations that round differently. Where they agree, rounding did no harm.
template <class Real>
struct Twin {
  Real first = 0;
  Real second = 0;

  static Twin exp(double log) {
    const double exponent = std::floor(log / std::numbers::ln2);
    using std::ldexp;
    const Real value =
        ldexp(Real(std::exp(log - exponent * std::numbers::ln2)), static_cast<int>(exponent));
    return {value, value};
  }

  Twin operator+(const Twin& other) const { return {first + other.first, second + other.second}; }
  Twin operator*(const Twin& other) const { return {first * other.first, second * other.second}; }
  Twin operator-() const { return {-first, -second}; }

  friend Twin inverse_of(const Twin& twin) { return {Real(1) / twin.first, Real(1) / twin.second}; }
  friend bool is_zero(const Twin& twin) { return twin.first == Real() && twin.second == Real(); }
  friend int exponent_of(const Twin& twin) {
    using std::frexp;
    int exponent = 0;
    return frexp(twin.first, &exponent) == Real() ? no_exponent : exponent;
  }
};

/// ln |x|, also where x is beyond the range of a double.
template <class Real>
double log_size(const Real& number) {
  using std::frexp;
  int exponent = 0;
  const auto fraction = static_cast<double>(frexp(number, &exponent));
  return std::log(std::abs(fraction)) + exponent * std::numbers::ln2;
}

}  // namespace locus
