#include "locus/models/histories/dependencies.hpp"

#include <utility>

namespace locus::histories {

// Node i has the children 2i and 2i + 1. The root is 1, and the targets are the leaves.
Fan::Fan(DependencyGraph& graph, std::vector<std::uint32_t> targets)
    : graph_(graph), targets_(std::move(targets)), first_junction_(graph.after.size()) {
  for (std::size_t node = 1; node < targets_.size(); ++node) {
    graph.after.push_back({{.to = vertex_at(2 * node)}, {.to = vertex_at(2 * node + 1)}});
  }
}

std::uint32_t Fan::vertex_at(std::size_t node) const {
  return node < targets_.size() ? static_cast<std::uint32_t>(first_junction_ + node - 1)
                                : targets_[node - targets_.size()];
}

void Fan::add(std::uint32_t from, Dependency dependency, std::size_t first, std::size_t last) {
  const auto reach = [&](std::size_t node) {
    dependency.to = vertex_at(node);
    graph_.add(from, dependency);
  };
  for (first += targets_.size(), last += targets_.size(); first < last; first /= 2, last /= 2) {
    if (first % 2 == 1) reach(first++);
    if (last % 2 == 1) reach(--last);
  }
}

}  // namespace locus::histories
