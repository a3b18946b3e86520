#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "locus/models/base/spec.hpp"
#include "locus/protocols/interface/protocol.hpp"

namespace locus {

/// A built-in protocol of `locus run`.
struct Classic {
  /// What it takes from a Problem, and whether it is made from the whole graph.
  enum Uses : std::uint8_t {
    ids = 1,
    root = 2,
    inputs = 4,
    weights = 8,
    iterations = 16,
    whole_graph = 32
  };

  /// The name and any parameters, as in `gather:radius=R`.
  std::string_view usage;
  std::string_view summary;
  std::string_view output;
  std::string_view rounds;
  /// For make_checker, which is also given the protocol's parameters.
  std::string_view checker;
  unsigned uses = 0;
  std::shared_ptr<const Protocol> (*make)(const Spec&, const Graph&) = nullptr;

  /// About how often its waves cross the graph; 0 for a local algorithm.
  unsigned crossings = 0;

  /// Whether it keeps nothing by port, and so can run on a network that changes.
  bool bears_changes = false;

  std::string_view name() const { return usage.substr(0, usage.find(':')); }
  std::string checker_for(const Spec& spec) const;
};

std::span<const Classic> classics();
/// Null if there is none.
const Classic* find_classic(std::string_view name);

/// For Problem::roots: `chosen`, and the first vertex of every other component.
std::vector<bool> choose_roots(const Graph& graph, Vertex chosen = 0);
/// As under `--root none`.
bool has_no_root(const Problem& problem);

}  // namespace locus
