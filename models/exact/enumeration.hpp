#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "locus/models/base/monitor.hpp"
#include "locus/models/gibbs/model.hpp"

namespace locus {

struct EnumerationLimits {
  std::size_t states = 1'000'000;
  /// States times variables.
  std::size_t values = 50'000'000;
  /// Table look-ups, dead ends included. The default takes about a second.
  std::uint64_t steps = 200'000'000;
};

/// For a try that is not worth a noticeable wait.
inline constexpr EnumerationLimits brief_enumeration{.values = 10'000'000, .steps = 30'000'000};

/// Every feasible state of a model, in lexicographic order. There are none if Z = 0.
struct Enumeration {
  Variable variable_count = 0;
  /// The states, one after another.
  std::vector<Value> values;
  std::vector<double> probabilities;
  double log_z = log_zero;

  std::size_t size() const { return probabilities.size(); }
  std::span<const Value> state(std::size_t index) const {
    return std::span(values).subspan(index * variable_count, variable_count);
  }
  /// Nothing if the state is not feasible.
  std::optional<std::size_t> find(std::span<const Value> wanted) const;
};

/// Nothing if the model is past a limit.
std::optional<Enumeration> try_enumerate(const Model& model, const EnumerationLimits& limits = {},
                                         Monitor& monitor = no_monitor());
/// Throws a Refusal if the model is past a limit.
Enumeration enumerate(const Model& model, const EnumerationLimits& limits = {},
                      Monitor& monitor = no_monitor());

}  // namespace locus
