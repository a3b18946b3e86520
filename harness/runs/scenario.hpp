#pragma once

#include "locus/harness/output/output_file.hpp"
#include "locus/harness/output/report.hpp"
#include "locus/harness/runs/execution.hpp"
#include "locus/harness/runs/task.hpp"

namespace locus {

/// A run's description. `locus run` is given one, and a search finds one. It comes from a user's
/// options through read_scenario, and goes back to them through write_scenario.
struct Scenario {
  /// With every vertex and edge that ever exists.
  std::shared_ptr<const Graph> graph;
  /// Set where the graph is one of a file of many.
  std::string graph6;
  Task task;
  Execution execution;
  /// Independent runs, each with its own randomness and identifiers.
  std::uint32_t runs = 1;
  Checking checking;
  OutputPath out;
  std::string series_path;
  bool audit = false;
  /// `--weight random`.
  bool weights_follow_seed = false;
  /// Under `--ports random`, the last argument of random_numbering.
  std::optional<Vertex> ports_follow_seed;
  /// Whether an audit also tells the vertices less, to see what the validity depends on.
  bool audits_reliance = true;

  Engine engine() const;
  /// Whether the checker has conditions that a run which `--until` ends is not held to.
  bool leaves_conditions_untried() const {
    return has_conditions(checking.checker) && execution.limits.sets_end() &&
           checking.within == never;
  }
  /// The protocol for reruns: what it prints would mislead, and nobody wants its breakpoints twice.
  std::shared_ptr<const Protocol> quiet_protocol() const;
  /// Changes the seed, and all that was drawn from it but the graph and its changes.
  void reseed(std::uint64_t seed);
};

constexpr const char* conditions_need_within =
    "`eventually` is not judged where --until ends a run; --within says how long it may stay false";

/// Without `--max-rounds`.
std::uint32_t default_max_rounds(const Task& task, const Execution& execution);

/// The request's first run, on `simulated` and one thread, with this protocol in place of its own.
RunResult simulate(const Scenario& request, const Protocol& protocol, const Monitor& monitor,
                   TraceSink* trace = nullptr, TurnLog* log = nullptr);

/// Runs, checks and audits. Whatever fails is the report's error, and sets its status.
void execute(const Scenario& scenario, Report& report, Monitor& monitor = no_monitor(),
             std::vector<Output>* last_outputs = nullptr);

}  // namespace locus
