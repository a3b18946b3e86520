#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "locus/actors/engines/engines.hpp"
#include "locus/actors/network/options.hpp"
#include "locus/harness/inputs/fault_settings.hpp"
#include "locus/harness/options/settings.hpp"
#include "locus/harness/runs/observer.hpp"

namespace locus {

class Executor;

/// How a protocol is to be run: all that may change its cost, and the seed.
struct Execution {
  /// Set where the user named one, or where a network option or the protocol's style decides.
  std::optional<Engine> engine;
  std::uint64_t seed = 0;
  std::uint64_t network_seed = 0;
  unsigned threads = 1;
  /// Not read by read_execution: each command has its own default.
  std::uint32_t max_rounds = no_limit;
  std::uint32_t congest = no_limit;
  NetworkOptions network;
  /// By their places among the network's faults, those whose vertices are yet to be found.
  std::map<std::size_t, Where> wheres;
  // Only `locus run` and its like have these; see read_scenario.
  RunLimits limits;
  std::shared_ptr<const Protocol> adversary;
  bool needs_every_vertex = true;

  std::string metrics_path;
  std::string trace_path;
  /// The scenario that reruns this, for a trace's header.
  std::string scenario;
  std::string runtime;
  /// Sees every event, instead of a trace file.
  TraceSink* event_sink = nullptr;
  /// Set where a page will show the work: under --report, and in the lab.
  RunObserver* observer = nullptr;
  bool in_bulk = false;
  /// Not read by read_execution: it knows the command's own instance and protocol, and no other.
  std::shared_ptr<Executor> executor;

  /// For one run. The network and the trace are the caller's to add.
  RunOptions options(Engine chosen, std::uint32_t sample, unsigned thread_count) const;
  /// The engine for `runs` runs that are each expected to send so many messages.
  Engine engine_for(std::uint64_t runs, double expected_messages) const;
};

/// Why a round-based protocol's output may differ on this network, if it may.
std::optional<std::string> why_unprotected(const NetworkOptions& network, const Graph& graph);

}  // namespace locus
