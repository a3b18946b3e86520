#include "locus/harness/runs/execution.hpp"

#include <fmt/core.h>

namespace locus {
namespace {

/// Actors pass so many in about a twentieth of a second.
constexpr double most_unnoticed_messages = 1e5;
/// A page is worth some seconds of events.
constexpr double most_observed_messages = 1e7;

}  // namespace

RunOptions Execution::options(Engine chosen, std::uint32_t sample, unsigned thread_count) const {
  return {.engine = chosen,
          .seed = seed,
          .network_seed = network_seed,
          .sample = sample,
          .threads = thread_count,
          .max_rounds = max_rounds,
          .congest = congest,
          .limits = limits,
          .adversary = adversary.get(),
          .needs_every_vertex = needs_every_vertex};
}

Engine Execution::engine_for(std::uint64_t runs, double expected_messages) const {
  if (engine) return *engine;
  if (event_sink != nullptr) return Engine::simulated;
  if (runs > 1 || in_bulk) return Engine::lockstep;
  if (observer != nullptr && expected_messages < most_observed_messages) return Engine::simulated;
  return has_actors && expected_messages < most_unnoticed_messages ? Engine::actors
                                                                   : Engine::lockstep;
}

std::optional<std::string> why_unprotected(const NetworkOptions& network, const Graph& graph) {
  if (network.synchronizer == SynchronizerKind::none) {
    return "--synchronizer none lets vertices act on stale messages";
  }
  if (network.links == LinkMode::raw) return "--links raw lets faults through to the protocol";
  if (!network.script.empty()) return "the scenario scripts messages or timers";
  for (const Fault& fault : network.faults) {
    if (is_masked(fault, graph)) continue;
    if (has_part<faults::Byzantine>({&fault, 1}, graph)) return "a Byzantine vertex lies";
    return fmt::format("the network does not hide this {} fault from the protocol", kind_of(fault));
  }
  return std::nullopt;
}

}  // namespace locus
