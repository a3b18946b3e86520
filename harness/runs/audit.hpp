#pragma once

#include <functional>
#include <optional>
#include <string>

#include "locus/harness/hosting/user_code.hpp"
#include "locus/harness/output/report.hpp"
#include "locus/harness/runs/execution.hpp"

namespace locus {

/// A user's protocol, and how it is run.
struct Auditee {
  const UserCode& code;
  const Problem& problem;
  const Execution& execution;
  /// The graph that the protocol sees, and its vertices' names.
  const Graph& graph;
  std::function<std::string(Vertex)> name;
  /// Where that graph is not the network, what relays the protocol's messages.
  std::function<std::shared_ptr<const Protocol>(std::shared_ptr<const Protocol>)> on_network =
      std::identity();

  /// On one thread of an engine that adds no chance of its own.
  RunResult run(const Protocol& protocol, std::uint32_t sample, Monitor& monitor,
                const Checking& checking = {}) const;
};

/// Runs the protocol twice in fresh processes, and then with its vertices split among several.
/// The runs agree if vertices share nothing but messages and take their randomness from the seed.
/// Reports `audit`, and fails the report if they do not.
void report_audit(Report& report, const Auditee& auditee, Monitor& monitor);

/// To append where a rerun differs: a cause that only some versions of Python have, or nothing.
std::string set_order_hint(const std::string& runtime);

/// Throws CheckFailure if one run of the protocol affects the next. It costs three runs.
void reject_leaks_between_runs(const Auditee& auditee, Monitor& monitor);

}  // namespace locus
