#include "locus/harness/inference/verify/tree_judge.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "locus/models/base/error.hpp"
#include "locus/models/gibbs/model_builder.hpp"
#include "locus/protocols/samplers/clusters/clusters.hpp"

namespace locus {
namespace {

/// Every set of one edge fewer than there are vertices.
Model sets_of_tree_size(const Graph& graph) {
  ModelBuilder builder(graph.edge_count(), 2);
  std::vector<Variable> all(graph.edge_count());
  std::iota(all.begin(), all.end(), 0);
  const std::int64_t size = std::int64_t{graph.vertex_count()} - 1;
  builder.add_factor(all, builder.add_table(Table::count(graph.edge_count(), size, size)));
  return std::move(builder).build();
}

}  // namespace

std::unique_ptr<Judge> tree_judge(const Graph& graph, Monitor& monitor) {
  const std::optional<Enumeration> sets =
      try_enumerate(sets_of_tree_size(graph), {.states = 2'000'000}, monitor);
  if (!sets) {
    throw Refusal("there is nothing exact to verify against: the trees are too many to list");
  }
  const std::vector<Edge> edges = graph.edges();
  Clusters parts;
  const auto has_cycle = [&](std::span<const Value> set) {
    parts.reset(graph.vertex_count());
    for (std::size_t i = 0; i < edges.size(); ++i) {
      if (set[i] == 0) continue;
      if (parts.root(edges[i].from) == parts.root(edges[i].to)) return true;
      parts.join(edges[i].from, edges[i].to);
    }
    return false;
  };
  Enumeration trees{.variable_count = graph.edge_count()};
  std::size_t count = 0;
  for (std::size_t index = 0; index < sets->size(); ++index) {
    if (index % 4096 == 0) monitor.check();
    if (has_cycle(sets->state(index))) continue;
    std::ranges::copy(sets->state(index), std::back_inserter(trees.values));
    ++count;
  }
  trees.probabilities.assign(count, 1 / static_cast<double>(count));
  trees.log_z = std::log(static_cast<double>(count));
  return joint_judge(std::move(trees));
}

}  // namespace locus
