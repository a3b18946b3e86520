#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace locus::histories {

/// Kinds of cycle among transactions, each with those before it. A step of a cycle is a write after
/// a write (ww), a read of a write (wr), or a read that misses a write (rw).
enum class Cycles : std::uint8_t {
  none,
  /// G0: only ww.
  writes,
  /// G1c: no rw.
  reads,
  /// G-single: one rw.
  single,
  /// G-nonadjacent: no two rw in a row.
  nonadjacent,
  /// G2.
  all,
};

/// What else puts one transaction before another: nothing, being the same client's, or the clock.
enum class Order : std::uint8_t { data, process, realtime };

/// What some consistency models forbid, as Jepsen's checker Elle understands them.
struct Isolation {
  /// By Order.
  std::array<Cycles, 3> cycles{Cycles::writes};
  /// A transaction must see no change in a key but its own.
  bool forbids_internal = false;
  bool forbids_lost_updates = false;
  /// The models that forbid more than this.
  std::vector<std::string> partly_checked;

  Cycles cycles_with(Order order) const { return cycles.at(static_cast<std::size_t>(order)); }
  bool forbids_dirty_reads() const { return cycles_with(Order::data) >= Cycles::reads; }
};

/// From models' names, with commas. Throws an InputError.
Isolation parse_isolation(std::string_view models);

/// Such as "G-single-realtime".
std::string cycle_name(Cycles kind, Order order);
/// The anomalies that tell this isolation from others.
std::vector<std::string> forbidden_by(const Isolation& isolation);

}  // namespace locus::histories
