#pragma once

#include <optional>

#include "locus/harness/hosting/user_code.hpp"
#include "locus/harness/inputs/change_settings.hpp"
#include "locus/harness/options/settings.hpp"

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
  Problem problem;

  /// Null if nothing judges it.
  std::shared_ptr<const Checker> checker;
  std::string checker_name;

  const Graph& graph() const { return *network.graph; }
  Checker::Duties duties() const { return checker ? checker->duties() : Checker::Duties(); }
};

/// Reads --protocol, --check, the changes and what read_problem does, and loads any code that they
/// name. `graph` is the network at the start. The monitor must outlive the task.
Task read_task(Settings& settings, std::shared_ptr<const Graph> graph,
               const Monitor& monitor = no_monitor());

/// A user's code by its name, or a module of the library, with --timeout.
UserCode read_user_code(Settings& settings, const std::string& name, const Monitor& monitor,
                        std::string module = "");

}  // namespace locus
