#pragma once

#include <optional>
#include <string>
#include <vector>

#include "locus/harness/checking/explore/graph_list.hpp"
#include "locus/harness/checking/explore/world.hpp"
#include "locus/harness/runs/task.hpp"
#include "locus/harness/checking/hunt/search_options.hpp"

namespace locus::exploring {

/// All that `locus explore` is asked to do.
struct Request {
  GraphList graphs;
  /// On the first graph.
  Task task;
  /// What `locus run` would need for that graph, without the search's choices.
  Settings scenario;
  /// All that was given, and has been read.
  Settings settings;
  SearchOptions options;
  /// Those of the options' faults that the network hides from this protocol.
  std::vector<std::string> hidden_faults;
  Rules rules;

  std::uint32_t max_depth = 0;
  /// Set where only `--max-depth` may end the runs: an `--until` that is past it, for a replay.
  std::optional<std::string> replay_end;
  std::uint64_t memory = 0;
  Duration budget{};
  unsigned threads = 1;
};

/// Throws InputError if the protocol is one of the library's, and cannot take this problem.
void require_fit(const Request& request, std::shared_ptr<const Graph> graph, Problem problem);

/// The monitor must outlive the request.
Request read_request(Settings& settings, Report& report, Monitor& monitor);

}  // namespace locus::exploring
