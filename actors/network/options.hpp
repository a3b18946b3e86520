#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "locus/models/graph/graph.hpp"
#include "locus/protocols/interface/turn.hpp"

namespace locus {

enum class Distribution : std::uint8_t { uniform, normal, exponential, pareto };
enum class SynchronizerKind : std::uint8_t { alpha, beta, gamma, none };
enum class LinkMode : std::uint8_t { reliable, fifo, raw };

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
};

struct LinkOverride {
  Arc arc = 0;
  LinkProfile profile;
};

struct Fault {
  enum class Kind : std::uint8_t { crash, cut, partition, slow, byzantine };

  Kind kind = Kind::crash;
  Duration at{};
  /// Without a length, the fault never ends.
  std::optional<Duration> length;
  /// The vertex; for a cut, its two ends; for a partition, one side.
  std::vector<Vertex> vertices;
  /// A cut that stops only packets from its first vertex to its second.
  bool one_way = false;
  /// How many times longer a slow vertex's packets and timers take; at least 1.
  double factor = 1;
};

struct NetworkOptions {
  LinkProfile link;
  /// Each edge's own mean delay, by edge index, or none.
  std::vector<Duration> edge_delays;
  /// These replace `link` and `edge_delays`; of two for one arc, the later counts.
  std::vector<LinkOverride> overrides;
  std::vector<Fault> faults;
  SynchronizerKind synchronizer = SynchronizerKind::alpha;
  LinkMode links = LinkMode::reliable;
};

/// The mean delay on `simulated` when none is given. Virtual time needs a positive one.
constexpr Duration default_virtual_delay = std::chrono::milliseconds(1);

const char* name_of(Distribution distribution);
const char* name_of(SynchronizerKind kind);
const char* name_of(LinkMode mode);
const char* name_of(Fault::Kind kind);

}  // namespace locus
