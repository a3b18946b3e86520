#include "locus/models/histories/versions.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace locus::histories {
namespace {

/// Some transactions that wrote a key, in the order of their starts, for readers that missed them.
class LaterWriters {
 public:
  LaterWriters(std::vector<std::uint32_t> writers, std::span<const Transaction> history,
               DependencyGraph& graph)
      : history_(history), writers_(in_order(std::move(writers))), fan_(graph, writers_) {}

  /// Puts the transaction before all the others, or those that start after some time.
  void follow(std::uint32_t from, Dependency dependency, std::optional<std::int64_t> time = {}) {
    const std::size_t first = time ? place_of({*time + 1, 0}) : 0;
    const std::size_t own = place_of(rank_of(from));
    const bool is_among = own < writers_.size() && writers_[own] == from;
    fan_.add(from, dependency, first, own);
    fan_.add(from, dependency, std::max(first, is_among ? own + 1 : own), writers_.size());
  }

 private:
  using Rank = std::pair<std::int64_t, std::uint32_t>;

  Rank rank_of(std::uint32_t t) const { return {history_[t].call.start, t}; }
  std::size_t place_of(Rank rank) const {
    return std::ranges::lower_bound(writers_, rank, {}, [&](auto t) { return rank_of(t); }) -
           writers_.begin();
  }
  std::vector<std::uint32_t> in_order(std::vector<std::uint32_t> writers) const {
    std::erase_if(writers, [&](auto t) { return history_[t].call.outcome == Outcome::failed; });
    std::ranges::sort(writers, {}, [&](auto t) { return rank_of(t); });
    writers.erase(std::unique(writers.begin(), writers.end()), writers.end());
    return writers;
  }

  std::span<const Transaction> history_;
  std::vector<std::uint32_t> writers_;
  Fan fan_;
};

}  // namespace

void order_list(const KeyHistory& list, std::span<const Transaction> history,
                DependencyGraph& graph) {
  using enum Dependency::Kind;
  std::vector<std::uint32_t> writers;
  // By an element, how many of those writers a read has seen that ends with it.
  std::unordered_map<std::int64_t, std::size_t> seen_with;
  for (const std::int64_t element :
       list.reads.empty() ? std::span<const std::int64_t>() : list.longest.access->list) {
    const KeyHistory::Write* write = list.write_of(element);
    if (write == nullptr || seen_with.contains(element)) continue;
    if (history[write->transaction].call.outcome != Outcome::failed) {
      if (!writers.empty()) graph.add(writers.back(), {ww, {}, write->transaction, list.key});
      writers.push_back(write->transaction);
    }
    seen_with[element] = writers.size();
  }
  std::vector<std::uint32_t> unread;
  for (const auto& [element, write] : list.writes) {
    if (!seen_with.contains(element)) unread.push_back(write.transaction);
  }
  LaterWriters later(std::move(unread), history, graph);
  if (!writers.empty()) later.follow(writers.back(), {.kind = ww, .key = list.key});
  for (const KeyHistory::Read& read : list.reads) {
    const std::optional<std::int64_t> last = read.access->value;
    if (last && !seen_with.contains(*last)) continue;
    if (const std::size_t seen = last ? seen_with[*last] : 0; seen < writers.size()) {
      graph.add(read.transaction, {rw, {}, writers[seen], list.key});
    } else {
      later.follow(read.transaction, {.kind = rw, .key = list.key});
    }
  }
}

void order_register(const KeyHistory& cell, std::span<const Transaction> history, bool counts_clock,
                    DependencyGraph& graph) {
  using enum Dependency::Kind;
  std::vector<std::uint32_t> writers;
  writers.reserve(cell.writes.size());
  for (const auto& [value, write] : cell.writes) writers.push_back(write.transaction);
  LaterWriters all(std::move(writers), history, graph);

  std::map<std::optional<std::int64_t>, std::vector<const KeyHistory::Read*>> readers;
  for (const KeyHistory::Read& read : cell.reads) readers[read.access->value].push_back(&read);
  for (const auto& [value, reads] : readers) {
    if (!value) {
      for (const auto* read : reads) all.follow(read->transaction, {.kind = rw, .key = cell.key});
    }
    // Only a transaction's last write makes a version.
    const KeyHistory::Write* write = cell.write_of(value);
    if (write == nullptr || !write->is_last) continue;
    const Call& source = history[write->transaction].call;
    if (source.outcome == Outcome::failed) continue;
    std::vector<std::uint32_t> updaters;
    for (const auto* read : reads) {
      if (read->is_update) updaters.push_back(read->transaction);
    }
    LaterWriters next(std::move(updaters), history, graph);
    next.follow(write->transaction, {.kind = ww, .key = cell.key});
    for (const auto* read : reads) {
      next.follow(read->transaction, {.kind = rw, .key = cell.key});
      if (!counts_clock || source.outcome != Outcome::ok) continue;
      all.follow(read->transaction, {rw, Order::realtime, 0, cell.key}, source.end);
    }
  }
}

}  // namespace locus::histories
