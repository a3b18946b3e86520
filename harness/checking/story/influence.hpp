#pragma once

#include <map>
#include <set>

#include "locus/harness/checking/story/recorded_run.hpp"

namespace locus {

/// What of one step led to a failure.
struct StepInfluence {
  /// Places among the messages that it received.
  std::set<std::size_t> received;
  /// The messages of it that mattered to their receivers.
  std::vector<PeerMessage> sent;
};

/// By the steps' places in the log.
using Influence = std::map<std::size_t, StepInfluence>;

/// Works back from the outputs that the checker complains of, or from the step that broke. Each
/// vertex is run again alone, and an event of it is left out if the vertex does without it all that
/// was found to matter. Where that takes too long, events are kept in doubt.
Influence find_influence(const RecordedRun& run, const Monitor& monitor);

/// With all that each received and sent.
Influence every_step(const RecordedRun& run);

/// For a run that does not end: the last links of one chain of causes.
Influence last_chain(const RecordedRun& run);

}  // namespace locus
