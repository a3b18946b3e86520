#pragma once

#include <memory>
#include <string>
#include <vector>

#include "locus/actors/faults/changes.hpp"
#include "locus/harness/options/settings.hpp"

namespace locus {

/// A change as a user gives it, before the vertices have numbers.
struct NamedChange {
  Change::Kind kind = Change::Kind::add_edge;
  Moment at = 0;
  std::string vertex;
  std::vector<std::string> others;
  /// For messages, as "FILE:LINE".
  std::string origin;
};

struct ChangingNetwork {
  /// With every vertex and edge that ever exists. Those of the first graph keep their numbers.
  std::shared_ptr<const Graph> graph;
  Changes changes;
};

bool asks_for_changes(const Settings& settings);
/// All the changes that the settings ask for; without any, the same graph.
ChangingNetwork read_changes(Settings& settings, std::shared_ptr<const Graph> first, Style style);

}  // namespace locus
