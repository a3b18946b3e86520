#pragma once

#include <optional>

#include "locus/harness/checking/explore/breadth_first.hpp"
#include "locus/harness/checking/explore/chances.hpp"
#include "locus/harness/checking/explore/request.hpp"
#include "locus/harness/checking/explore/trail_scenario.hpp"

namespace locus::exploring {

struct Findings {
  std::uint64_t states = 0;
  /// The time that it took, in units of about one state.
  std::uint64_t work = 0;
  /// How many were tried. The other figures are those of the first, or of the one that fails.
  std::uint32_t seeds = 1;
  /// The graphs that were begun, and the Worlds that were finished.
  std::uint64_t graphs = 0;
  std::uint64_t worlds = 0;
  /// The longest way to a state; or after a cutoff, how far all runs were followed.
  std::uint32_t depth = 0;
  /// As in World, or 0 if nobody can come back.
  std::uint32_t last_idle_round = 0;
  Cutoff cutoff = Cutoff::none;
  /// As in Coverage.
  bool has_loop = false;
  bool is_reduced = false;
  /// Whether the cutoff is only that of a round-style run which never halts, and breaks no rule.
  bool never_halts = false;
  Endings endings;
  /// Under `each_coin`, for rounds without faults on one graph with one set of inputs.
  std::optional<Chances> chances;
  ProtocolTraits traits;
  std::optional<Suspect> suspect;
};

/// Takes the graphs, and each one's identifiers and ports, in order, up to the first on which a run
/// fails. Then, if the seed is free and matters, it does the same with a few more seeds.
Findings explore(const Request& request, Monitor& monitor = no_monitor());

}  // namespace locus::exploring
