#include "locus/models/exact/partial_state.hpp"

namespace locus {

PartialState::PartialState(const Model& model)
    : model_(model),
      values_(model.variable_count()),
      unset_(model.factor_count()),
      ones_(model.factor_count()) {
  for (Factor f = 0; f < model.factor_count(); ++f) unset_[f] = model.table(f).arity();
}

double PartialState::gain(Value value) {
  values_[size_] = value;
  double sum = model_.unary(size_).log_weight(value);
  for (const Incidence& incidence : model_.factors_of(size_)) {
    if (sum == log_zero) break;
    const Factor f = incidence.factor;
    const Table& table = model_.table(f);
    if (table.kind() == Table::Kind::count) {
      const std::uint32_t ones = ones_[f] + value;
      if (ones > table.most_ones() || ones + unset_[f] - 1 < table.fewest_ones()) return log_zero;
    } else if (unset_[f] == 1) {
      sum += table.log_weight(model_.entry(f, values_));
    }
  }
  return sum;
}

void PartialState::push(Value value) {
  for (const Incidence& incidence : model_.factors_of(size_)) {
    --unset_[incidence.factor];
    ones_[incidence.factor] += value == 1 ? 1 : 0;
  }
  values_[size_++] = value;
}

Value PartialState::pop() {
  const Value value = values_[--size_];
  for (const Incidence& incidence : model_.factors_of(size_)) {
    ++unset_[incidence.factor];
    ones_[incidence.factor] -= value == 1 ? 1 : 0;
  }
  return value;
}

}  // namespace locus
