#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "locus/models/base/monitor.hpp"
#include "locus/protocols/interface/protocol.hpp"
#include "locus/protocols/samplers/jvv/decomposition.hpp"
#include "locus/protocols/samplers/rules/local_model.hpp"

namespace locus {

/// The constants that make the distributed Jerrum–Valiant–Vazirani sampler exact on one model.
struct JvvTuning {
  std::uint32_t radius = 1;
  Decomposition decomposition;
  /// By rank, the logarithm of a factor that keeps the probability of accepting at most 1.
  std::vector<double> log_scales;
  /// That of one attempt is at least this.
  double success_probability = 1;
  /// A feasible state.
  State origin;

  /// One reach to learn the model, and one for each class.
  std::uint32_t rounds() const {
    return decomposition.classes.empty() ? 0
                                         : decomposition.reach * (decomposition.classes.back() + 2);
  }
};

/// Bounds the error of each ball. Without a radius, takes one at which 99 attempts in 100 succeed.
/// Throws a Refusal where the balls would be too large.
JvvTuning tune_jvv(const LocalModel& model, std::optional<std::uint32_t> radius,
                   Monitor& monitor = no_monitor());

/// One attempt. A leader that rejects outputs no value of the model.
std::shared_ptr<const Protocol> jvv_protocol(std::shared_ptr<const LocalModel> model,
                                             JvvTuning tuning);

}  // namespace locus
