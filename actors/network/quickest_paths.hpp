#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <vector>

#include "locus/actors/core/time.hpp"
#include "locus/actors/network/link_profile.hpp"
#include "locus/actors/network/options.hpp"
#include "locus/models/graph/graph.hpp"

namespace locus {

/// The links between vertices that no edge joins, where edges have values of their own. Any thread
/// may ask, and the answer does not depend on what was asked before.
class QuickestPaths {
 public:
  /// What adds up along a path. Of two paths the lesser is taken, so each field breaks the ties of
  /// the one before. Whole numbers make the sum the same from either end.
  struct Cost {
    Time delay = 0;
    /// Minus the logarithm of the chance to get through, in fixed point.
    std::int64_t loss = 0;
    /// Minus the least rate.
    double slowness = 0;

    auto operator<=>(const Cost&) const = default;
  };

  /// The graph must outlive this. At most `tree_bytes` are kept of what searches have found.
  QuickestPaths(const Graph& graph, const NetworkOptions& options,
                std::size_t tree_bytes = std::size_t{256} << 20U);

  /// The usual link, with the path's values for those in NetworkOptions::along_paths. Without a
  /// path, and from a vertex to itself, it is just the usual one.
  LinkProfile between(Vertex from, Vertex to) const;
  /// No path of several edges has a shorter delay than this link.
  LinkProfile quickest_possible() const;

 private:
  /// By vertex, the costs of all paths from one root, or of all paths to it.
  using Tree = std::vector<Cost>;
  struct Root {
    std::unique_ptr<const Tree> tree;
    /// The arcs that searches for single pairs have looked at since it last had a tree.
    std::uint64_t work = 0;
  };

  Cost cost_between(Vertex from, Vertex to) const;
  void plant(Vertex root, std::size_t side) const;
  LinkProfile profile_of(const Cost& cost) const;

  const Graph& graph_;
  LinkProfile usual_;
  PathValues values_;
  std::vector<Cost> arc_costs_;
  std::size_t most_trees_;

  mutable std::mutex mutex_;
  /// As sources, and as targets.
  mutable std::array<std::vector<Root>, 2> roots_;
  /// Those with a tree, the oldest first.
  mutable std::deque<Root*> planted_;
};

}  // namespace locus
