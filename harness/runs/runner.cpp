#include "locus/harness/runs/runner.hpp"

#include <algorithm>
#include <atomic>
#include <functional>

#include "locus/actors/engines/watch.hpp"
#include "locus/actors/network/network.hpp"
#include "locus/harness/hosting/child_run.hpp"
#include "locus/harness/options/scenario_file.hpp"
#include "locus/harness/options/units.hpp"
#include "locus/harness/runs/executor.hpp"
#include "locus/harness/runs/load_report.hpp"
#include "locus/harness/runs/operations_report.hpp"
#include "locus/harness/runs/run_report.hpp"
#include "locus/harness/runs/trace_file.hpp"
#include "locus/models/base/parallel.hpp"

namespace locus {

Runner::Runner(Execution execution, Engine engine, const Graph& graph)
    : execution_(std::move(execution)), engine_(engine), graph_(graph) {
  if (engine_ == Engine::simulated && execution_.network.link.delay == Duration::zero()) {
    execution_.network.link.delay = default_virtual_delay;
  }
  network_ = std::make_shared<Network>(graph, execution_.network);
  if (!execution_.metrics_path.empty()) {
    if (extension_of(execution_.metrics_path) != ".csv") {
      throw InputError("--metrics: the file's name must end in .csv");
    }
    metrics_.emplace(execution_.metrics_path);
    metrics_->write(
        "sample,rounds,protocol_messages,control_messages,retransmitted,dropped,duplicated,"
        "corrupted,protocol_bits,control_bits,largest_message,virtual_ms\n");
  }
  if (!execution_.trace_path.empty()) {
    trace_ = open_trace(execution_.trace_path, graph,
                        trace_header_fields(execution_.scenario, execution_.runtime));
  }
}

Runner::~Runner() = default;

RunOptions Runner::options_for(std::uint32_t sample, unsigned threads) const {
  RunOptions options = execution_.options(engine_, sample, threads);
  options.network = network_.get();
  options.trace = trace_ ? trace_.get() : execution_.event_sink;
  options.checking = checking_;
  return options;
}

TraceSink* Runner::show(const Protocol& protocol, const Problem& problem, std::uint32_t sample,
                        Monitor& monitor) const {
  if (execution_.observer == nullptr) return nullptr;
  return execution_.observer->show_run(protocol, problem, options_for(sample, 1),
                                       execution_.network, monitor);
}

bool Runner::run(const Protocol& protocol, const Problem& problem, std::uint32_t first,
                 std::uint32_t count, const Consumer& consume, Monitor& monitor) {
  style_ = protocol.style();
  // Whole samples are the cheapest thing to spread over threads. A trace needs them in order, and
  // actors already share one pool.
  const bool traced = trace_ || execution_.event_sink != nullptr;
  const bool side_by_side =
      count >= execution_.threads && count > 1 && !traced && engine_ != Engine::actors;
  constexpr std::uint32_t outputs_held = 1U << 16U;
  const std::uint32_t batch =
      side_by_side
          ? execution_.threads * std::clamp(outputs_held / (graph_.vertex_count() + 1), 1U, 128U)
          : 1;
  QuietMonitor quiet(monitor);
  TraceSink* const shown = show(protocol, problem, first, monitor);

  // An executor sends no events, so a run that is shown stays here.
  const std::uint32_t kept_here = shown != nullptr ? 1 : 0;
  const auto show_and_take = [&](std::uint32_t sample, RunResult& result) {
    RunObserver* observer = execution_.observer;
    if (observer != nullptr && (result.status != RunStatus::complete || result.complaint)) {
      observer->show_failure(protocol, problem, options_for(sample, 1), execution_.network, result,
                             quiet);
    }
    return take(sample, result, consume);
  };

  for (std::uint32_t done = 0; done < count;) {
    const bool delegates = execution_.executor && !traced;
    if (delegates && done == kept_here) {
      const auto take_next = [&](RunResult& result) {
        if (count > 1) monitor.progress("samples", done, count);
        check_outputs({protocol, problem, options_for(first + done, 1)}, result);
        return show_and_take(first + done++, result);
      };
      execution_.executor->run({protocol, problem, options_for(first + done, 1)}, count - done,
                               take_next, count == 1 ? monitor : quiet);
      if (failure_ || done == count) return !failure_;
    }
    std::vector<RunResult> results(delegates && done < kept_here ? 1
                                                                 : std::min(batch, count - done));
    std::atomic<std::size_t> first_failure = results.size();
    parallel_for(results.size(), execution_.threads, [&](std::size_t i) {
      if (i > first_failure) return;
      RunOptions options = options_for(first + done + static_cast<std::uint32_t>(i),
                                       side_by_side ? 1 : execution_.threads);
      if (shown != nullptr && options.sample == first) options.trace = shown;
      results[i] = run_near_code(protocol, problem, options, execution_.network,
                                 count == 1 ? monitor : quiet);
      if (results[i].status != RunStatus::complete) first_failure = i;
    });
    for (RunResult& result : results) {
      if (!show_and_take(first + done++, result)) return false;
    }
    monitor.progress("samples", done, count);
  }
  return true;
}

bool Runner::take(std::uint32_t sample, RunResult& result, const Consumer& consume) {
  record(sample, result.cost);
  operations_.invoked += result.operations.invoked;
  operations_.span += result.operations.span;
  std::ranges::copy(result.operations.latencies, std::back_inserter(operations_.latencies));
  load_ += result.load;
  pace_ += result.pace;
  if (see_) see_(sample, result);
  if (result.status != RunStatus::complete) {
    failure_ = std::move(result);
    return false;
  }
  consume(sample, result.outputs);
  return true;
}

void Runner::record(std::uint32_t sample, const RunCost& cost) {
  total_ += cost;
  if (!metrics_) return;
  const Traffic& traffic = cost.traffic;
  metrics_->write(fmt::format(
      "{},{},{},{},{},{},{},{},{},{},{},{}\n", sample, cost.rounds, traffic.protocol_messages,
      traffic.control_messages, traffic.retransmitted, traffic.dropped, traffic.duplicated,
      traffic.corrupted, traffic.protocol_bits, traffic.control_bits, traffic.largest_message,
      engine_ == Engine::simulated ? fmt::format("{}", to_milliseconds(cost.virtual_time)) : ""));
}

void Runner::finish(Report& report) {
  if (metrics_) metrics_->commit();
  if (trace_) trace_->commit();
  report.set_text("status", name_of(failure_ ? failure_->status : RunStatus::complete));
  report.set_text("engine", name_of(engine_));
  report.set_count("seed", execution_.seed);
  report.line("engine", fmt::format("{}, seed {}", name_of(engine_), execution_.seed));
  if (engine_ != Engine::lockstep) {
    report_network(report, execution_, graph_, style_);
  } else {
    report.set_null("network");
    report_faults(report, execution_.network, graph_);
  }
  report_cost(report, total_, engine_);
  report_operations(report, std::move(operations_), style_ == Style::rounds);
  report_load(report, load_, total_.traffic.overflowed, std::bind_front(&Graph::name, &graph_));
  if (engine_ == Engine::actors) report_pace(report, pace_);
  report_failure(report, failure_, graph_);
}

}  // namespace locus
