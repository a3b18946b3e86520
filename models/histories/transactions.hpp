#pragma once

#include <optional>
#include <span>

#include "locus/models/base/monitor.hpp"
#include "locus/models/histories/isolation.hpp"
#include "locus/models/histories/verdict.hpp"

namespace locus::histories {

struct Access {
  bool is_write = false;
  std::int64_t key = 0;
  /// No value is written to a key twice. A read of a key that was never written has none, and that
  /// of a list has its last element.
  std::optional<std::int64_t> value;
  /// All that a read of a list saw.
  std::span<const std::int64_t> list;
};

struct Transaction {
  Call call;
  /// The reads count only if it succeeded.
  std::vector<Access> accesses;
  /// Each client's transactions are in order.
  std::uint32_t client = 0;
};

/// Whether a write replaces a key's value, or is appended to it.
enum class Values : std::uint8_t { registers, lists };

/// Looks for Adya's phenomena by the method of Elle (Kingsbury and Alvaro, 2020): the reads show in
/// what order each key was written, and that shows which transactions must precede which.
Verdict check_transactions(std::span<const Transaction> history, Values values,
                           const Isolation& isolation, const Monitor& monitor = no_monitor());

}  // namespace locus::histories
