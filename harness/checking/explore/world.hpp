#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "locus/actors/core/run.hpp"
#include "locus/actors/network/options.hpp"
#include "locus/harness/checking/explore/powers.hpp"

namespace locus::exploring {

/// What is the same for every graph of a search.
struct Rules {
  Powers powers;
  /// The inputs to give the vertices in every way. With none they keep their own.
  std::vector<std::string> inputs;
  LinkMode links = LinkMode::reliable;
  std::uint64_t seed = 0;
  std::uint32_t congest = no_limit;
  /// As in RunOptions; for the round style.
  std::uint32_t last_round = no_limit;
  std::uint32_t max_rounds = no_limit;
  /// Null if nothing judges the runs.
  const Checker* checker = nullptr;
  /// Whether the protocol runs in a child, so that each Program costs a process.
  bool is_hosted = false;
};

/// One graph with one choice of identifiers. A "case" is the number of a way to give out inputs.
struct World {
  const Rules& rules;
  const Protocol& protocol;
  const Problem& problem;

  const Graph& graph() const { return *problem.graph; }
  Vertex size() const { return graph().vertex_count(); }
  RunSetup setup(const Problem& given, const std::vector<PortTable>& ports = {}) const {
    return {&given, rules.seed, 0, 0, size(), ports.empty() ? nullptr : &ports};
  }
  /// With all links up; none unless there is churn. Throws Refusal past 32 ports at a vertex.
  std::vector<PortTable> port_tables() const;

  /// Throws Refusal if there are too many to number.
  std::uint32_t case_count() const;
  /// By vertex, the places of its input among the rules' inputs.
  std::vector<std::uint32_t> choices_in(std::uint32_t which) const;
  Problem problem_in(std::uint32_t which) const;
};

}  // namespace locus::exploring
