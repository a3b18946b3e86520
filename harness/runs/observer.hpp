#pragma once

#include <cstdint>
#include <span>

#include "locus/actors/engines/engines.hpp"
#include "locus/actors/network/options.hpp"

namespace locus {

class Judge;

/// Is shown a command's work as it goes: a page's content is one.
class RunObserver {
 public:
  virtual ~RunObserver() = default;

  virtual void show_graph(const Graph& graph) = 0;
  /// Offers a run that is about to start. Returns where its events should go, or null.
  virtual TraceSink* show_run(const Protocol& protocol, const Problem& problem,
                              const RunOptions& options, const NetworkOptions& network,
                              Monitor& monitor) = 0;
  /// A run is over that did not complete, or whose outputs drew a complaint.
  virtual void show_failure(const Protocol& protocol, const Problem& problem,
                            const RunOptions& options, const NetworkOptions& network,
                            const RunResult& result, Monitor& monitor) = 0;
  /// A run's measures over time.
  virtual void show_series(std::span<const SeriesRow> series, bool in_rounds) = 0;
  /// A sample that no network produced.
  virtual void show_sample(std::span<const std::uint32_t> values) = 0;
  /// Called after each of the `total` samples that the judge is given.
  virtual void show_tally(const Judge& judge, std::uint64_t samples, std::uint64_t total) = 0;
};

}  // namespace locus
