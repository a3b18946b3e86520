#pragma once

#include <cstdint>

#include "locus/protocols/interface/turn.hpp"

namespace locus {

enum class Distribution : std::uint8_t { uniform, normal, exponential, pareto };
const char* name_of(Distribution distribution);

/// The widest jitter, in mean delays, for which 32 random bits can keep the mean.
constexpr double widest_jitter = 10'000;

/// How one direction of a link treats packets.
struct LinkProfile {
  /// The mean. No delay falls below a tenth of it.
  Duration delay{};
  /// The half-width for `uniform`, and otherwise the standard deviation.
  Duration jitter{};
  Distribution distribution = Distribution::uniform;
  /// Bits a second; 0 is unlimited.
  double rate = 0;
  /// The long-run share of packets lost.
  double loss = 0;
  /// The mean length of a run of losses; 0 makes them independent.
  double burst = 0;
  double duplicate = 0;
  double corrupt = 0;
  /// Whether wide delays stay centred on `delay`, so that the floor raises their mean. Only
  /// stored scenarios and traces ask for that.
  bool floor_raises_mean = false;

  bool operator==(const LinkProfile&) const = default;
};

struct LinkOverride {
  Arc arc = 0;
  LinkProfile profile;
};

}  // namespace locus
