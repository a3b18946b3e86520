#pragma once

#include <functional>

#include "locus/harness/checking/explore/orders.hpp"
#include "locus/harness/checking/explore/world.hpp"
#include "locus/harness/checking/hunt/search_options.hpp"
#include "locus/harness/runs/scenario.hpp"

namespace locus::exploring {

constexpr std::uint64_t default_memory = std::uint64_t{4} << 30U;
constexpr Duration default_budget = std::chrono::minutes(10);

/// All that `locus explore` is asked to do.
struct Request {
  /// On the first graph, without the search's choices.
  Scenario scenario;
  std::size_t graph_count = 1;
  /// The same on each graph of a graph6 file.
  std::function<Scenario(std::size_t place)> scenario_on;
  SearchOptions options;
  /// Those of the options' faults that the network hides from this protocol.
  std::vector<std::string> hidden_faults;
  Rules rules;
  Orders orders = Orders::fewer_if_many;
  /// Whether it may go on to other seeds than the scenario's.
  bool has_free_seed = false;

  /// False for a built-in whose outputs do not depend on them.
  bool may_read_ports = true;

  std::uint32_t max_depth = 0;
  /// Set where only `--max-depth` may end the runs, so that a replay needs an end of its own.
  bool replay_needs_end = false;
  std::uint64_t memory = 0;
  Duration budget{};

  /// Whether there is just one graph, with one choice of identifiers and ports.
  bool has_one_world() const {
    return graph_count == 1 && !options.each_ids && !options.each_ports;
  }
};

}  // namespace locus::exploring
