#pragma once

#include <cstdint>
#include <vector>

#include "locus/models/histories/isolation.hpp"

namespace locus::histories {

/// Why one transaction must come before another.
struct Dependency {
  enum class Kind : std::uint8_t {
    ww,
    wr,
    rw,
    /// By `order` alone.
    earlier,
    /// It leaves a junction, and carries on the dependency that led there.
    onward,
  };

  Kind kind = Kind::onward;
  /// It holds only if this order must be kept.
  Order order = Order::data;
  std::uint32_t to = 0;
  std::int64_t key = 0;
};

/// Its vertices are the transactions, and after them junctions.
struct DependencyGraph {
  explicit DependencyGraph(std::size_t count) : transactions(count), after(count) {}

  void add(std::uint32_t from, Dependency dependency) {
    if (from != dependency.to) after[from].push_back(dependency);
  }

  std::size_t transactions;
  std::vector<std::vector<Dependency>> after;
};

/// A binary tree of junctions over some transactions. With it, a few edges put a transaction before
/// any range of them, where an edge to each would make the graph quadratic.
class Fan {
 public:
  Fan(DependencyGraph& graph, std::vector<std::uint32_t> targets);

  /// To the targets from `first` up to `last`, which must not include `from`.
  void add(std::uint32_t from, Dependency dependency, std::size_t first, std::size_t last);

 private:
  std::uint32_t vertex_at(std::size_t node) const;

  DependencyGraph& graph_;
  std::vector<std::uint32_t> targets_;
  std::size_t first_junction_;
};

}  // namespace locus::histories
