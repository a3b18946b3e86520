#pragma once

#include <memory>
#include <optional>

#include "locus/models/base/monitor.hpp"
#include "locus/protocols/interface/protocol.hpp"
#include "locus/protocols/samplers/rules/local_model.hpp"

namespace locus {

/// The constants that make the distributed Jerrum–Valiant–Vazirani sampler exact on one model.
struct JvvTuning {
  std::uint32_t radius = 1;
  /// The largest factor that keeps every acceptance probability at most 1.
  double scale = 1;
  /// That of one attempt.
  double success_probability = 1;
  /// A feasible state.
  State origin;
};

/// Finds them by enumeration. Without a radius, takes the least at which one attempt in five
/// succeeds. Throws a Refusal for a model that is too large, or whose clashes cannot be repaired.
JvvTuning tune_jvv(const LocalModel& model, std::optional<std::uint32_t> radius,
                   Monitor& monitor = no_monitor());

std::shared_ptr<const Protocol> jvv_protocol(std::shared_ptr<const LocalModel> model,
                                             JvvTuning tuning);

}  // namespace locus
