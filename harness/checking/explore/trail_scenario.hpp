#pragma once

#include <optional>

#include "locus/harness/checking/explore/request.hpp"

namespace locus::exploring {

/// A run that the search holds to fail.
struct Suspect {
  Scenario scenario;
  std::string reason;
  /// In events or rounds.
  std::uint32_t depth = 0;
  bool is_shortest = true;
  /// Of a run that never ends: the times or the rounds of its first pass through the loop.
  std::optional<Period> loop;
};

/// `scenario` is without the search's choices. One that never ends goes round its loop a few times.
Suspect suspect_for(const Trail& trail, const Scenario& scenario, const Request& request,
                    Space& space, const Monitor& monitor);

}  // namespace locus::exploring
