#pragma once

#include <chrono>
#include <functional>
#include <optional>

#include "locus/harness/checking/explore/space.hpp"
#include "locus/models/base/monitor.hpp"

namespace locus::exploring {

struct Bounds {
  /// The most events, or steps of all vertices, in one run.
  std::uint32_t depth = 0;
  std::uint64_t memory = 0;
  std::chrono::steady_clock::time_point deadline;
  /// For a search that is worth only so much: the most words of all the states that it comes to.
  std::uint64_t work = ~std::uint64_t{0};
};

/// What cut a search short, from the mildest on.
enum class Cutoff : std::uint8_t { none, depth, memory, budget, work };

/// What is wrong with a run that never ends.
enum class Endless : std::uint8_t { no, check, condition, halting };

/// A way to a failure.
struct Trail {
  /// Those of the start, and then of each event or round.
  std::vector<Moves> steps;
  std::string reason;
  bool at_end = false;
  bool is_shortest = true;
  Endless endless = Endless::no;
  /// These follow the steps, and lead back to the same state.
  std::vector<Moves> loop;
};

struct Coverage {
  std::uint64_t states = 0;
  /// All runs have been followed for so many events or rounds, or to their end.
  std::uint32_t depth = 0;
  Cutoff cutoff = Cutoff::none;
  std::optional<Trail> trail;
  /// Whether a fair run never ends.
  bool has_loop = false;
  bool is_reduced = false;
};

/// The states that a search has come to, in that order.
struct Reached {
  WordTable states;
  std::vector<Word> parents;
  /// What follows each of the first so many is there too.
  Word expanded = 0;
};

/// Is called often in long work, with the memory that it takes. It may throw Cutoff.
using Pulse = std::function<void(std::uint64_t bytes)>;

/// The deadline, the memory and the monitor, for work on these states.
Pulse pulse_for(Space& space, const Reached& reached, const Bounds& bounds, Monitor& monitor);

/// Visits each state once, the nearest first, and looks for loops among them. The result does not
/// depend on the threads.
Coverage search_breadth_first(Space& space, Reached& reached, const Bounds& bounds,
                              unsigned threads, Monitor& monitor);

/// Ends early if it meets a Flaw, and then has a reason.
Trail trail_to(Space& space, const Reached& reached, Word state);

}  // namespace locus::exploring
