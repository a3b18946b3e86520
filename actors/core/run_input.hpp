#pragma once

#include <chrono>

#include "locus/actors/core/run.hpp"
#include "locus/models/base/monitor.hpp"

namespace locus {

class OperationLog;

/// Why a run ends before its time. Engines catch it, and report what the run has cost until then.
struct RunFailure {
  RunStatus status = RunStatus::protocol_error;
  std::string cause;
};

/// A vertex is busy on a shortcut that has no time for that. The run starts again without it.
struct NeedsTime {};

/// Is told the vertices' outputs as they run. Any thread may call it. It may throw RunFailure.
class OutputListener {
 public:
  virtual ~OutputListener() = default;

  /// Before the run.
  virtual void created(Vertex v, Output output) = 0;
  /// Round style. There is no output if the vertex sat the round out.
  virtual void stepped(Vertex v, std::uint32_t round, std::optional<Output> output,
                       bool is_last) = 0;
  /// Event style.
  virtual void reacted(Vertex v, Time now, Stimulus::Kind cause, Output output) = 0;
};

/// What every engine is given.
struct RunInput {
  const Protocol& protocol;
  const Problem& problem;
  const RunOptions& options;
  OutputListener* listener = nullptr;
  /// Null in a part of a run that is split among machines.
  OperationLog* operations = nullptr;
  std::chrono::steady_clock::time_point started = std::chrono::steady_clock::now();

  const Graph& graph() const { return *problem.graph; }
  RunSetup setup(Vertex first, Vertex last) const {
    return {&problem, options.seed, options.sample, first, last};
  }
  RandomStream stream(Vertex vertex) const { return {options.seed, options.sample, vertex}; }
  /// Whether something sees several vertices at once, so that they must run in one process.
  bool has_global_view() const {
    return listener != nullptr || options.adversary != nullptr || options.turn_log != nullptr;
  }

  /// Whether to follow the queues' lengths over time.
  bool plots_queues() const {
    return options.trace != nullptr && options.engine == Engine::simulated;
  }

  /// Throws ProtocolFailure if the message is longer than `--congest` allows.
  void check_size(Vertex sender, const Message& message) const {
    if (message.bits() > options.congest) refuse_size(sender, message);
  }

  // These throw RunFailure.
  /// Only a runaway protocol can have so many events waiting.
  void check_backlog(std::uint64_t events) const {
    if (events > (1U << 24U) + std::uint64_t{32} * graph().arc_count()) refuse_backlog(events);
  }
  void check_message_count(std::uint64_t messages) const {
    if (messages > options.limits.max_messages.value_or(messages)) refuse_message_count();
  }
  /// Also throws Interrupted, once the monitor is cancelled.
  void check_time(const Monitor& monitor) const {
    monitor.check();
    if (options.limits.budget) check_budget();
  }

  /// Names the vertex and the round in which it failed.
  RunFailure explain(const ProtocolFailure& failure, std::uint32_t round) const;
  RunFailure explain_round_limit(std::uint64_t unfinished) const;

 private:
  [[noreturn]] void refuse_size(Vertex sender, const Message& message) const;
  [[noreturn]] void refuse_backlog(std::uint64_t events) const;
  [[noreturn]] void refuse_message_count() const;
  void check_budget() const;
};

inline void set_failure(RunResult& result, RunFailure failure) {
  result.status = failure.status;
  result.error = std::move(failure.cause);
}

}  // namespace locus
