#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "locus/harness/inference/sampling/method.hpp"
#include "locus/harness/runs/execution.hpp"
#include "locus/protocols/annealing/scanner.hpp"

namespace locus {

/// Where scans take place: an instance's network and an engine. Any number of threads may share
/// it.
class ScanNetwork {
 public:
  /// The instance must outlive it.
  ScanNetwork(const Instance& instance, Execution execution);

  const Execution& execution() const { return execution_; }
  /// The graph with a vertex for each variable.
  const Graph& graph() const { return placement_.model()->graph(); }
  bool has_network() const { return network_ != nullptr; }
  bool has_lanes() const { return !has_network() && Scanner::has_lanes(instance_.model); }
  const Scanner& scanner() const { return scanner_; }

  /// One scan as a run of `chromatic` on the network. Throws an Error if it does not complete.
  Traffic scan_on_network(const Model& model, State& state, std::uint64_t seed,
                          std::uint32_t sample, Monitor& monitor) const;
  /// What that takes, whatever the weights and the state.
  std::uint32_t rounds_per_scan(Monitor& monitor) const;
  /// A rough figure for one scan of one run on one core.
  double seconds_per_scan() const;

 private:
  RunResult run_scan(const Model& model, const State& state, const RunOptions& options,
                     Monitor& monitor) const;

  const Instance& instance_;
  Execution execution_;
  Placement placement_;
  Scanner scanner_;
  std::shared_ptr<const Network> network_;
  mutable std::mutex mutex_;
  mutable std::optional<std::uint32_t> rounds_;
};

/// Throws the Error for a run that did not complete.
[[noreturn]] void fail_with(const RunResult& run);

}  // namespace locus
