#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "locus/harness/output/output_file.hpp"
#include "locus/harness/output/report.hpp"
#include "locus/harness/runs/execution.hpp"

namespace locus {

class TraceFile;

/// Runs samples of a protocol as an Execution says, and keeps their account: totals, the metrics
/// file and the trace.
class Runner {
 public:
  /// Takes a complete run's outputs. It is called on the caller's thread, in order of samples.
  using Consumer = std::function<void(std::uint32_t sample, std::vector<Output>& outputs)>;

  /// Opens the files. `graph` is the network, and must outlive the runner.
  Runner(Execution execution, Engine engine, const Graph& graph);
  ~Runner();

  /// Has each run checked, and shows `see` each one's result, in order, complete or not.
  void check_with(Checking checking, std::function<void(std::uint32_t sample, RunResult&)> see) {
    checking_ = checking;
    see_ = std::move(see);
  }

  /// Runs samples first … first + count − 1, and stops after one that does not complete.
  /// Returns whether all did. It may be called again for more samples.
  bool run(const Protocol& protocol, const Problem& problem, std::uint32_t first,
           std::uint32_t count, const Consumer& consume, Monitor& monitor);

  /// Offers a sample to the observer, if there is one: see RunObserver::show_run. `run` does so
  /// itself.
  TraceSink* show(const Protocol& protocol, const Problem& problem, std::uint32_t sample,
                  Monitor& monitor) const;

  /// Accounts for a sample that was computed some other way, such as in vector lanes.
  void record(std::uint32_t sample, const RunCost& cost);
  /// The same for one that did not complete.
  void record_failure(std::uint32_t sample, RunResult result) {
    record(sample, result.cost);
    failure_ = std::move(result);
  }

  /// Commits the metrics and the trace. Reports status, engine, seed, network, rounds, messages,
  /// bits, virtual time and blocked vertices, and fails the report if a run did not complete.
  void finish(Report& report);

  RunOptions options_for(std::uint32_t sample, unsigned threads) const;
  const Graph& graph() const { return graph_; }
  Engine engine() const { return engine_; }
  const Execution& execution() const { return execution_; }
  const RunCost& total() const { return total_; }
  /// The run that did not complete, if any.
  const std::optional<RunResult>& failure() const { return failure_; }

 private:
  /// Returns whether the run is complete.
  bool take(std::uint32_t sample, RunResult& result, const Consumer& consume);

  Execution execution_;
  Engine engine_;
  const Graph& graph_;
  std::shared_ptr<const Network> network_;
  std::optional<OutputFile> metrics_;
  std::unique_ptr<TraceFile> trace_;
  Style style_ = Style::rounds;
  Checking checking_;
  std::function<void(std::uint32_t, RunResult&)> see_;
  RunCost total_;
  OperationFigures operations_;
  Load load_;
  Pace pace_;
  std::optional<RunResult> failure_;
};

}  // namespace locus
