#include "locus/models/histories/transactions.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <numeric>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "locus/models/base/text.hpp"
#include "locus/models/histories/cycles.hpp"
#include "locus/models/histories/versions.hpp"

namespace locus::histories {
namespace {

/// A client's transaction whose outcome is unknown ends its session.
void order_sessions(std::span<const Transaction> history, DependencyGraph& graph) {
  std::unordered_map<std::uint32_t, std::uint32_t> latest;
  for (std::uint32_t t = 0; t < history.size(); ++t) {
    if (history[t].call.outcome == Outcome::failed) continue;
    if (const auto before = latest.extract(history[t].client)) {
      graph.add(before.mapped(), {Dependency::Kind::earlier, Order::process, t});
    }
    if (history[t].call.outcome == Outcome::ok) latest[history[t].client] = t;
  }
}

void order_by_clock(std::span<const Transaction> history, DependencyGraph& graph) {
  std::vector<std::uint32_t> by_start(history.size());
  std::iota(by_start.begin(), by_start.end(), 0);
  const auto start_of = [&](std::uint32_t t) { return history[t].call.start; };
  std::ranges::stable_sort(by_start, {}, start_of);
  const auto first_after = [&](std::int64_t time) -> std::size_t {
    return std::ranges::upper_bound(by_start, time, {}, start_of) - by_start.begin();
  };
  Fan fan(graph, by_start);
  // Those that start after one of the successors has ended are reached through that one.
  std::vector<std::int64_t> first_end(history.size() + 1, std::numeric_limits<std::int64_t>::max());
  for (std::size_t i = history.size(); i-- > 0;) {
    const Call& call = history[by_start[i]].call;
    first_end[i] = first_end[i + 1];
    if (call.outcome != Outcome::ok) continue;
    first_end[i] = std::min(first_end[i], call.end);
    const std::size_t first = first_after(call.end);
    fan.add(by_start[i], {Dependency::Kind::earlier, Order::realtime}, first,
            first_after(first_end[first]));
  }
}

class IsolationChecker {
 public:
  IsolationChecker(std::span<const Transaction> history, Values values, const Isolation& isolation)
      : history_(history),
        has_lists_(values == Values::lists),
        isolation_(isolation),
        graph_(history.size()) {}

  Verdict run(const Monitor& monitor) {
    for (std::uint32_t t = 0; t < history_.size(); ++t) note_writes(t);
    for (std::uint32_t t = 0; t < history_.size(); ++t) {
      monitor.check();
      if (history_[t].call.outcome == Outcome::ok) check_reads(t);
    }
    const bool counts_clock = isolation_.cycles_with(Order::realtime) != Cycles::none;
    for (auto& [key, uses] : keys_) {
      monitor.check();
      uses.key = key;
      if (has_lists_) {
        check_lists(uses);
        order_list(uses, history_, graph_);
      } else {
        order_register(uses, history_, counts_clock, graph_);
      }
      if (isolation_.forbids_lost_updates) check_updates(uses);
    }
    if (isolation_.cycles_with(Order::process) != Cycles::none) order_sessions(history_, graph_);
    if (counts_clock) order_by_clock(history_, graph_);

    const FoundCycles found = find_cycles(graph_, isolation_, monitor);
    for (const Cycle& cycle : found.cycles) report_cycle(found.kind, cycle);
    if (!found.is_complete) verdict_.doubt = "too many transactions are entangled to find G-single";
    if (!has_shared_) verdict_.doubt = "no transaction read what another wrote";
    return std::move(verdict_);
  }

 private:
  using Read = KeyHistory::Read;
  using Write = KeyHistory::Write;

  /// One transaction's use of a key, so far.
  struct Use {
    /// All that it writes, now or later.
    std::vector<std::int64_t> writes;
    std::size_t written = 0;
    const Access* last_read = nullptr;
    std::size_t written_at_last_read = 0;
  };

  void note_writes(std::uint32_t t) {
    std::map<std::int64_t, std::optional<std::int64_t>> latest;
    for (std::size_t i = 0; i < history_[t].accesses.size(); ++i) {
      const Access& access = history_[t].accesses[i];
      if (!access.is_write) continue;
      auto& writes = keys_[access.key].writes;
      const auto previous = std::exchange(latest[access.key], access.value);
      if (previous) writes[*previous].is_last = false;
      writes[*access.value] = {t, i, previous};
    }
  }

  void check_reads(std::uint32_t t) {
    const std::vector<Access>& accesses = history_[t].accesses;
    std::map<std::int64_t, Use> uses;
    for (const Access& access : accesses) {
      if (access.is_write) uses[access.key].writes.push_back(*access.value);
    }
    for (const Access& access : accesses) {
      Use& use = uses[access.key];
      if (access.is_write) {
        ++use.written;
        continue;
      }
      const Read read{t, &access,
                      use.last_read == nullptr && use.written == 0 && !use.writes.empty()};
      KeyHistory& key = keys_[access.key];
      if (key.reads.empty() || access.list.size() > key.longest.access->list.size()) {
        key.longest = read;
      }
      key.reads.push_back(read);
      check_own(read, use, key);
      if (access.value) check_source(read, key.write_of(access.value));
      use.last_read = &access;
      use.written_at_last_read = use.written;
    }
  }

  /// Holds a read to the rest of its own transaction.
  void check_own(const Read& read, const Use& use, const KeyHistory& key) {
    const Access& seen = *read.access;
    const auto has = [&](std::int64_t element) {
      return std::ranges::count(seen.list, element) > 0;
    };
    const Write* source = key.write_of(seen.value);
    if ((source != nullptr && source->transaction == read.transaction &&
         &history_[read.transaction].accesses[source->access] > &seen) ||
        (use.written < use.writes.size() && has(use.writes[use.written]))) {
      report("future-read", read, "has what its transaction only writes later");
    } else if (use.written > 0 && (has_lists_ ? !has(use.writes[use.written - 1]) : !seen.value)) {
      report("internal", read, "misses its own transaction's write");
    } else if (isolation_.forbids_internal && !is_undisturbed(seen, use)) {
      report("internal", read, "does not follow from what its transaction read and wrote before");
    }
  }

  bool is_undisturbed(const Access& seen, const Use& use) const {
    const auto fresh = std::span(use.writes).first(use.written).subspan(use.written_at_last_read);
    if (!has_lists_) {
      if (!fresh.empty()) return seen.value == fresh.back();
      return use.last_read == nullptr || seen.value == use.last_read->value;
    }
    return seen.list.size() >= fresh.size() &&
           std::ranges::equal(seen.list.last(fresh.size()), fresh) &&
           (use.last_read == nullptr ||
            std::ranges::equal(seen.list.first(seen.list.size() - fresh.size()),
                               use.last_read->list));
  }

  /// Whether a value, or an element of a list, is one that the read may have.
  bool check_origin(const Read& read, const Write* write) {
    if (write == nullptr ||
        history_[write->transaction].call.start > history_[read.transaction].call.end) {
      report("unexpected", read,
             "has a value that nobody had written; a missing key reads as null");
    } else if (isolation_.forbids_dirty_reads() &&
               history_[write->transaction].call.outcome == Outcome::failed) {
      report("G1a", read, "has what an aborted transaction wrote", write->transaction);
    } else {
      return true;
    }
    return false;
  }

  void check_source(const Read& read, const Write* write) {
    if (!check_origin(read, write) || write->transaction == read.transaction) return;
    has_shared_ = true;
    if (isolation_.forbids_dirty_reads() && !write->is_last) {
      return report("G1b", read, "sees another transaction's write, but not its next",
                    write->transaction);
    }
    graph_.add(write->transaction, {Dependency::Kind::wr, {}, read.transaction, read.access->key});
  }

  void check_lists(const KeyHistory& key) {
    if (key.reads.empty()) return;
    check_elements(key.longest, key);
    const std::span<const std::int64_t> longest = key.longest.access->list;
    for (const Read& read : key.reads) {
      const std::span<const std::int64_t> list = read.access->list;
      if (list.data() == longest.data() || std::ranges::equal(list, longest.first(list.size()))) {
        continue;
      }
      if (isolation_.forbids_dirty_reads()) {
        report("incompatible-order", read, "is no beginning of another, which is at least as long",
               key.longest.transaction);
      } else {
        check_elements(read, key);
      }
    }
  }

  void check_elements(const Read& read, const KeyHistory& key) {
    std::unordered_set<std::int64_t> before;
    for (const std::int64_t& element : read.access->list) {
      const Write* write = key.write_of(element);
      // The last has been seen to as the read's source.
      if (&element == &read.access->list.back() ? write == nullptr : !check_origin(read, write)) {
        return;
      }
      has_shared_ |= write->transaction != read.transaction;
      if (!before.insert(element).second) {
        return report("duplicate-elements", read, fmt::format("has {} twice", element));
      }
      if (isolation_.forbids_dirty_reads() && write->previous &&
          !before.contains(*write->previous)) {
        return report("torn-write", read,
                      fmt::format("has {} without {} before it, though one transaction appended "
                                  "them in turn",
                                  element, *write->previous),
                      write->transaction);
      }
    }
  }

  void check_updates(const KeyHistory& key) {
    std::map<std::optional<std::int64_t>, std::uint32_t> updater_of;
    for (const Read& read : key.reads) {
      if (!read.is_update) continue;
      const auto [other, is_first] = updater_of.emplace(read.access->value, read.transaction);
      if (is_first) continue;
      report("lost-update", read,
             "gives two transactions the same value, and both go on to write it", other->second);
    }
  }

  void report(const char* kind, const Read& read, std::string_view what,
              std::optional<std::uint32_t> other = {}) {
    std::vector<std::size_t> ids{history_[read.transaction].call.id};
    if (other && other != read.transaction) ids.insert(ids.begin(), history_[*other].call.id);
    verdict_.add(
        {kind, fmt::format("a read of key {} {}", read.access->key, what), std::move(ids)});
  }

  void report_cycle(const std::string& kind, const Cycle& cycle) {
    std::vector<std::size_t> ids;
    std::vector<std::string> reasons;
    std::size_t from = history_[cycle.back().to].call.id;
    for (const Dependency& step : cycle) {
      const std::size_t to = history_[step.to].call.id;
      constexpr std::array forms{
          "#{0} wrote key {2} before #{1} did", "#{0}'s write to key {2} was read by #{1}",
          "#{0} missed #{1}'s write to key {2}", "#{0} ended before #{1} began"};
      reasons.push_back(fmt::format(fmt::runtime(forms.at(static_cast<std::size_t>(step.kind))),
                                    from, to, step.key));
      ids.push_back(std::exchange(from, to));
    }
    verdict_.add({kind, "no order fits, since " + join(reasons, ", and "), std::move(ids)});
  }

  std::span<const Transaction> history_;
  bool has_lists_;
  const Isolation& isolation_;
  std::map<std::int64_t, KeyHistory> keys_;
  DependencyGraph graph_;
  bool has_shared_ = false;
  Verdict verdict_;
};

}  // namespace

Verdict check_transactions(std::span<const Transaction> history, Values values,
                           const Isolation& isolation, const Monitor& monitor) {
  return IsolationChecker(history, values, isolation).run(monitor);
}

}  // namespace locus::histories
