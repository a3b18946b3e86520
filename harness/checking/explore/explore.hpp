#pragma once

#include <optional>

#include "locus/harness/checking/explore/breadth_first.hpp"
#include "locus/harness/checking/explore/request.hpp"

namespace locus::exploring {

/// A run that the search holds to fail.
struct Suspect {
  Scenario scenario;
  std::string reason;
  /// In events or rounds.
  std::uint32_t depth = 0;
};

struct Findings {
  std::uint64_t states = 0;
  /// The graphs that were begun, and the pairs of a graph and identifiers that were finished.
  std::uint64_t graphs = 0;
  std::uint64_t worlds = 0;
  /// The longest way to a state; or after a cutoff, how far all runs were followed.
  std::uint32_t depth = 0;
  Cutoff cutoff = Cutoff::none;
  Endings endings;
  ProtocolTraits traits;
  std::optional<Suspect> suspect;
};

/// Takes the graphs, and each one's identifiers, in order, up to the first on which a run fails.
Findings explore(const Request& request, Monitor& monitor = no_monitor());

}  // namespace locus::exploring
