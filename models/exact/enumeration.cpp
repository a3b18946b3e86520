#include "locus/models/exact/enumeration.hpp"

#include <algorithm>
#include <utility>

#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/exact/partial_state.hpp"

namespace locus {
namespace {

/// Turns the log weights that `probabilities` holds so far into probabilities.
void normalise(Enumeration& found, double log_constant) {
  if (found.probabilities.empty()) return;
  const double largest = std::ranges::max(found.probabilities);
  long double sum = 0;
  for (double& weight : found.probabilities) {
    weight = std::exp(weight - largest);
    sum += weight;
  }
  for (double& weight : found.probabilities) weight /= static_cast<double>(sum);
  found.log_z = log_constant + largest + std::log(static_cast<double>(sum));
}

std::size_t most_states(const Model& model, const EnumerationLimits& limits) {
  return std::min(limits.states, limits.values / std::max(model.variable_count(), 1U));
}

}  // namespace

std::optional<std::size_t> Enumeration::find(std::span<const Value> wanted) const {
  std::size_t low = 0;
  for (std::size_t high = size(); low < high;) {
    const std::size_t middle = (low + high) / 2;
    if (std::ranges::lexicographical_compare(state(middle), wanted)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  if (low == size() || !std::ranges::equal(state(low), wanted)) return std::nullopt;
  return low;
}

std::optional<Enumeration> try_enumerate(const Model& model, const EnumerationLimits& limits,
                                         Monitor& monitor) {
  Enumeration found;
  found.variable_count = model.variable_count();
  if (model.is_plainly_unsatisfiable()) return found;

  PartialState state(model);
  std::vector<double> log_weight(std::size_t{model.variable_count()} + 1);
  std::uint64_t steps = 0;
  Value value = 0;
  for (std::uint64_t turn = 0;; ++turn) {
    if (turn % 65536 == 0) monitor.check();
    const Variable v = state.size();
    if (v == model.variable_count()) {
      if (found.size() == most_states(model, limits)) return std::nullopt;
      found.values.insert(found.values.end(), state.values().begin(), state.values().end());
      found.probabilities.push_back(log_weight[v]);
    } else if (value < model.domain(v)) {
      steps += 1 + model.factors_of(v).size();
      if (steps > limits.steps) return std::nullopt;
      log_weight[v + 1] = log_weight[v] + state.gain(value);
      if (log_weight[v + 1] == log_zero) {
        ++value;
      } else {
        state.push(std::exchange(value, 0));
      }
      continue;
    }
    if (v == 0) break;
    value = state.pop() + 1;
  }
  normalise(found, model.log_constant());
  return found;
}

Enumeration enumerate(const Model& model, const EnumerationLimits& limits, Monitor& monitor) {
  if (auto found = try_enumerate(model, limits, monitor)) return std::move(*found);
  throw Refusal("this instance is too large to enumerate: the limit is {} and {} of search",
                counted(most_states(model, limits), "state"), counted(limits.steps, "step"));
}

}  // namespace locus
