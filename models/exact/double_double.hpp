#pragma once

#include <cmath>

namespace locus {

/// A number of about 104 bits, as the sum of two doubles (Dekker). It is many times quicker than a
/// general long number, and has only the range of a double.
class DoubleDouble {
 public:
  static constexpr int bits = 104;

  DoubleDouble(double high = 0, double low = 0) : high_(high), low_(low) {}
  explicit operator double() const { return high_; }
  bool operator==(const DoubleDouble&) const = default;

  DoubleDouble operator-() const { return {-high_, -low_}; }
  DoubleDouble operator+(DoubleDouble other) const {
    const DoubleDouble sum = exact_sum(high_, other.high_);
    return exact_sum(sum.high_, sum.low_ + (low_ + other.low_));
  }
  DoubleDouble operator*(DoubleDouble other) const {
    const DoubleDouble a = halves(high_);
    const DoubleDouble b = halves(other.high_);
    const double product = high_ * other.high_;
    const double error =
        ((a.high_ * b.high_ - product) + a.high_ * b.low_ + a.low_ * b.high_) + a.low_ * b.low_;
    return exact_sum(product, error + (high_ * other.low_ + low_ * other.high_));
  }
  DoubleDouble operator/(DoubleDouble other) const {
    const DoubleDouble rough = high_ / other.high_;
    return rough + DoubleDouble((*this + -(rough * other)).high_ / other.high_);
  }

  friend DoubleDouble ldexp(DoubleDouble number, int exponent) {
    return {std::ldexp(number.high_, exponent), std::ldexp(number.low_, exponent)};
  }
  /// Only the high part of the fraction.
  friend DoubleDouble frexp(DoubleDouble number, int* exponent) {
    return std::frexp(number.high_, exponent);
  }

 private:
  static DoubleDouble exact_sum(double a, double b) {
    const double sum = a + b;
    const double part = sum - a;
    return {sum, (a - (sum - part)) + (b - part)};
  }
  /// Of 26 bits each, so that their products are exact.
  static DoubleDouble halves(double number) {
    const double scaled = number * (0x1p27 + 1);
    const double high = scaled - (scaled - number);
    return {high, number - high};
  }

  double high_;
  double low_;
};

}  // namespace locus
