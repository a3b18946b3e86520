#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "locus/models/histories/dependencies.hpp"
#include "locus/models/histories/transactions.hpp"

namespace locus::histories {

/// What all transactions did with one key. They are known by their places in the history.
struct KeyHistory {
  struct Write {
    std::uint32_t transaction = 0;
    /// Its place in the transaction.
    std::size_t access = 0;
    /// What the same transaction wrote to the key just before.
    std::optional<std::int64_t> previous;
    bool is_last = true;
  };
  struct Read {
    std::uint32_t transaction = 0;
    const Access* access = nullptr;
    /// Its transaction begins its use of the key with this, and goes on to write the key.
    bool is_update = false;
  };

  /// Null if nobody wrote it.
  const Write* write_of(std::optional<std::int64_t> value) const {
    const auto found = value ? writes.find(*value) : writes.end();
    return found == writes.end() ? nullptr : &found->second;
  }

  std::int64_t key = 0;
  /// By value.
  std::unordered_map<std::int64_t, Write> writes;
  /// Of the transactions that succeeded.
  std::vector<Read> reads;
  /// The first among the longest reads of a list.
  Read longest;
};

// These add the ww and rw dependencies that follow from the order of a key's versions.

/// The longest read gives the order. The appends that it lacks come after it.
void order_list(const KeyHistory& list, std::span<const Transaction> history,
                DependencyGraph& graph);
/// A version follows the empty one, the one that its transaction read and, where the clock counts,
/// those that were finished before it was begun.
void order_register(const KeyHistory& cell, std::span<const Transaction> history, bool counts_clock,
                    DependencyGraph& graph);

}  // namespace locus::histories
