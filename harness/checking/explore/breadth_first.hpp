#pragma once

#include <chrono>
#include <optional>

#include "locus/harness/checking/explore/space.hpp"
#include "locus/models/base/monitor.hpp"

namespace locus::exploring {

struct Bounds {
  /// The most events, or steps of all vertices, in one run.
  std::uint32_t depth = 0;
  std::uint64_t memory = 0;
  std::chrono::steady_clock::time_point deadline;
};

/// What cut a search short, from the mildest on.
enum class Cutoff : std::uint8_t { none, depth, memory, budget };

/// A shortest way to a failure.
struct Trail {
  /// Those of the start, and then of each event or round.
  std::vector<Moves> steps;
  std::string reason;
  bool at_end = false;
};

struct Coverage {
  std::uint64_t states = 0;
  /// All runs have been followed for so many events or rounds, or to their end.
  std::uint32_t depth = 0;
  Cutoff cutoff = Cutoff::none;
  std::optional<Trail> trail;
};

/// Visits each state once, the nearest first. The result does not depend on the threads.
Coverage search_breadth_first(Space& space, const Bounds& bounds, unsigned threads,
                              Monitor& monitor);

}  // namespace locus::exploring
