#pragma once

#include <cstdint>
#include <vector>

#include "locus/models/gibbs/model.hpp"

namespace locus {

/// A state that is filled in variable order, and can tell early that it is at a dead end.
class PartialState {
 public:
  explicit PartialState(const Model& model);

  /// The log weight that giving the next variable this value adds: its unary weight and the
  /// factors that it completes. log_zero also if a count factor could no longer be met.
  double gain(Value value);
  void push(Value value);
  /// Returns the value that the last variable had.
  Value pop();

  Variable size() const { return size_; }
  /// The first size() values are set.
  const State& values() const { return values_; }

 private:
  const Model& model_;
  State values_;
  Variable size_ = 0;
  /// For each factor, how many of its variables are unset, and how many are set to 1.
  std::vector<std::uint32_t> unset_;
  std::vector<std::uint32_t> ones_;
};

}  // namespace locus
