#pragma once

#include <optional>

#include "locus/harness/hosting/user_code.hpp"
#include "locus/harness/inputs/change_settings.hpp"

namespace locus {

/// A protocol, the network and the problem that it is given, and what judges it. Any thread may use
/// it.
struct Task {
  std::shared_ptr<const Protocol> protocol;
  /// Where the protocol came from, unless it is a built-in of C++.
  std::optional<UserCode> code;
  /// As Classic::crossings; a guess for a user's protocol.
  unsigned crossings = 1;

  /// Whether the protocol was made without a look at the graph.
  bool is_local = true;

  ChangingNetwork network;
  /// Why a search may add no changes to that network, if it may not.
  std::string objection_to_changes;
  Problem problem;

  /// Null if nothing judges it.
  std::shared_ptr<const Checker> checker;
  std::string checker_name;

  const Graph& graph() const { return *network.graph; }
  Checker::Duties duties() const { return checker ? checker->duties() : Checker::Duties(); }
};

}  // namespace locus
