#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "locus/actors/core/run.hpp"
#include "locus/actors/network/options.hpp"
#include "locus/harness/checking/explore/global_state.hpp"
#include "locus/harness/checking/explore/powers.hpp"
#include "locus/harness/hosting/comparable_states.hpp"

namespace locus::exploring {

/// What is the same for every graph of a search.
struct Rules {
  Powers powers;
  /// The inputs to give the vertices in every way. With none they keep their own.
  std::vector<std::string> inputs;
  LinkMode links = LinkMode::reliable;
  std::uint32_t congest = no_limit;
  /// As in RunOptions; for the round style.
  std::uint32_t last_round = no_limit;
  std::uint32_t max_rounds = no_limit;
  /// Null if nothing judges the runs.
  const Checker* checker = nullptr;
  /// Whether the protocol runs in a child, so that each Program costs a process.
  bool is_hosted = false;
  /// Whether it is a user's, of any language.
  bool is_users = false;
  /// What to assume of one that cannot tell whether it has read an identifier.
  bool may_read_ids = true;
  /// Whether each toss of a coin falls in every way. The protocol then has UserCode::falls.
  bool each_coin = false;
  /// Whether runs that never end go unjudged.
  bool safety_only = false;
};

struct PatternBroken {
  RoundPattern needed{.period = 0};
};

/// One graph with one choice of identifiers and ports. A "case" is the number of a way to give out
/// inputs.
struct World {
  const Rules& rules;
  const Protocol& protocol;
  const Problem& problem;
  std::uint64_t seed = 0;
  /// Whether states of a vertex that look the same count as one.
  bool merges = true;
  /// Round style: up to this round a run in which nobody takes steps waits for one who comes back.
  std::uint32_t last_idle_round = 0;
  /// Round style: if set, rounds that it makes alike count as one, so that a run can come back to a
  /// state. Whoever finds that it does not hold throws PatternBroken.
  std::optional<RoundPattern> pattern;

  bool in_rounds() const { return protocol.style() == Style::rounds; }
  const Graph& graph() const { return *problem.graph; }
  Vertex size() const { return graph().vertex_count(); }
  RunSetup setup(const Problem& given, const std::vector<PortTable>& ports = {}) const {
    return {&given, seed, 0, 0, size(), ports.empty() ? nullptr : &ports};
  }
  Word round_after(Word round) const {
    return pattern && round == pattern->horizon + pattern->period ? pattern->horizon + 1
                                                                  : round + 1;
  }
  bool has_port_tables() const { return rules.powers.churn || !problem.arc_ports.empty(); }
  /// With all links up, or empty.
  PortTable port_table(Vertex v) const;
  std::vector<PortTable> port_tables() const;

  /// The places in a global state of the edges that may go, and of what comes after those.
  std::size_t first_gap() const { return field::entries + size(); }
  std::size_t first_parcel() const {
    return first_gap() + (rules.powers.churn ? rules.powers.strikes : 0);
  }
  /// Whether the edge of this arc exists in that global state.
  bool is_up(Words state, Arc arc) const;

  /// Throws Refusal if there are too many to number.
  std::uint32_t case_count() const;
  /// By vertex, the places of its input among the rules' inputs.
  std::vector<std::uint32_t> choices_in(std::uint32_t which) const;
  Problem problem_in(std::uint32_t which) const;
};

}  // namespace locus::exploring
