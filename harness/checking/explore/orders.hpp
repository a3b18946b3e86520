#pragma once

#include "locus/harness/checking/explore/breadth_first.hpp"

namespace locus::exploring {

/// Which orders of events a search tries.
enum class Orders : std::uint8_t {
  /// All of them while that is little work, and otherwise one of each kind.
  fewer_if_many,
  fewer,
  every,
};

/// A failure is a shortest one, unless finding that would take too long.
Coverage search_orders(Space& space, Orders orders, Bounds bounds, unsigned threads,
                       Monitor& monitor);

}  // namespace locus::exploring
