#include "locus/models/histories/transactions.hpp"

#include <algorithm>
#include <array>
#include <catch2/catch.hpp>
#include <deque>
#include <map>
#include <numeric>
#include <set>

#include "locus/models/base/random.hpp"
#include "locus/models/histories/cycles.hpp"

using namespace locus;
using namespace locus::histories;

namespace {

using List = std::vector<std::int64_t>;

Access reading(std::int64_t key, std::optional<std::int64_t> value = {}) {
  return {false, key, value};
}

Access writing(std::int64_t key, std::int64_t value) {
  return {true, key, value};
}

/// It keeps the lists that its reads refer to.
struct History {
  Access listing(std::int64_t key, const List& list) {
    Access read = reading(key);
    if (!list.empty()) read.value = list.back();
    read.list = lists.emplace_back(list);
    return read;
  }

  std::vector<Transaction> transactions;
  std::deque<List> lists;
};

std::string anomaly_in(const std::vector<Transaction>& history, Values values, const char* models) {
  const Verdict verdict = check_transactions(history, values, parse_isolation(models));
  return verdict.anomalies.empty() ? "" : verdict.anomalies[0].kind;
}

/// Five transactions whose reads are now and then stale, and a last one that reads all.
History draw_history(Random& random) {
  History history;
  std::array<List, 2> state;
  for (std::size_t t = 0; t < 5; ++t) {
    const auto at = [&](int sign) {
      return static_cast<std::int64_t>(3 * t + sign * random.below(4));
    };
    Transaction transaction{{t, at(-1), at(1)}};
    for (std::uint64_t left = 1 + random.below(3); left > 0; --left) {
      const auto key = static_cast<std::int64_t>(random.below(2));
      List seen = state.at(key);
      if (random.chance(0.5)) {
        state.at(key).push_back(std::ssize(seen) + 1);
        transaction.accesses.push_back(writing(key, state.at(key).back()));
        continue;
      }
      if (random.chance(0.3)) seen.resize(random.below(seen.size() + 1));
      transaction.accesses.push_back(history.listing(key, seen));
    }
    history.transactions.push_back(transaction);
  }
  history.transactions.push_back(
      {{5, 99, 99}, {history.listing(0, state[0]), history.listing(1, state[1])}});
  return history;
}

bool has_serial_order(const std::vector<Transaction>& history, Values values, bool counts_clock) {
  std::vector<std::size_t> order(history.size());
  std::iota(order.begin(), order.end(), 0);
  const auto fits = [&] {
    std::array<List, 2> state;
    std::int64_t latest_start = 0;
    for (const std::size_t t : order) {
      if (counts_clock && history[t].call.end < latest_start) return false;
      latest_start = std::max(latest_start, history[t].call.start);
      for (const Access& access : history[t].accesses) {
        List& list = state.at(access.key);
        if (access.is_write) list.push_back(*access.value);
        if (access.value.value_or(0) != (list.empty() ? 0 : list.back())) return false;
        if (!access.is_write && values == Values::lists && !std::ranges::equal(list, access.list)) {
          return false;
        }
      }
    }
    return true;
  };
  while (!fits()) {
    if (!std::ranges::next_permutation(order).found) return false;
  }
  return true;
}

Cycles kind_of(const Cycle& cycle) {
  using enum Dependency::Kind;
  const auto count = [&](auto kind) { return std::ranges::count(cycle, kind, &Dependency::kind); };
  if (count(rw) == 0) return count(wr) == 0 ? Cycles::writes : Cycles::reads;
  if (count(rw) == 1) return Cycles::single;
  for (std::size_t i = 0; i < cycle.size(); ++i) {
    if (cycle[i].kind == rw && cycle[(i + 1) % cycle.size()].kind == rw) return Cycles::all;
  }
  return Cycles::nonadjacent;
}

/// Of the simple cycles that begin with this path.
void list_kinds(const DependencyGraph& graph, std::uint32_t start, Cycle& path,
                std::set<Cycles>& kinds) {
  for (const Dependency& step : graph.after[path.empty() ? start : path.back().to]) {
    if (std::ranges::count(path, step.to, &Dependency::to) > 0) continue;
    path.push_back(step);
    if (step.to == start) {
      kinds.insert(kind_of(path));
    } else {
      list_kinds(graph, start, path, kinds);
    }
    path.pop_back();
  }
}

}  // namespace

TEST_CASE("lists pass just when some serial order fits, and registers whenever one does") {
  Random random(1);
  std::map<std::pair<bool, bool>, int> counts;
  for (int trial = 0; trial < 1500; ++trial) {
    CAPTURE(trial);
    History history = draw_history(random);
    std::vector<Transaction> registers = history.transactions;
    for (Transaction& transaction : registers) {
      for (Access& access : transaction.accesses) access.list = {};
    }
    for (const bool is_strict : {false, true}) {
      const char* model = is_strict ? "strict-serializable" : "serializable";
      const bool fits = has_serial_order(history.transactions, Values::lists, is_strict);
      REQUIRE(anomaly_in(history.transactions, Values::lists, model).empty() == fits);
      if (!anomaly_in(registers, Values::registers, model).empty()) {
        REQUIRE(!has_serial_order(registers, Values::registers, is_strict));
      }
      ++counts[{is_strict, fits}];
    }
  }
  CHECK(counts[{true, true}] > 100);
  CHECK(counts[{false, true}] > counts[{true, true}] + 50);
  CHECK(counts[{false, false}] > 100);
}

TEST_CASE("the gravest kind of cycle is found, and shown by a simple one of that kind") {
  Random random(2);
  std::set<std::string> met;
  for (int trial = 0; trial < 5000; ++trial) {
    CAPTURE(trial);
    DependencyGraph graph(7);
    for (std::int64_t key = 0; key < 10; ++key) {
      const auto kind = static_cast<Dependency::Kind>(std::min<std::uint64_t>(random.below(4), 2));
      const auto from = static_cast<std::uint32_t>(random.below(7));
      graph.add(from, {kind, {}, static_cast<std::uint32_t>(from + 1 + random.below(2)) % 7, key});
    }
    std::set<Cycles> kinds;
    Cycle path;
    for (std::uint32_t start = 0; start < 7; ++start) list_kinds(graph, start, path, kinds);
    const FoundCycles found = find_cycles(graph, parse_isolation("serializable"), no_monitor());
    REQUIRE(found.kind == (kinds.empty() ? "" : cycle_name(*kinds.begin(), Order::data)));
    for (const Cycle& cycle : found.cycles) {
      REQUIRE(kind_of(cycle) == *kinds.begin());
      for (const Dependency& step : cycle) {
        REQUIRE(std::ranges::count(cycle, step.to, &Dependency::to) == 1);
      }
    }
    met.insert(found.kind);
  }
  CHECK(met.size() == 6);
}

TEST_CASE("cycles of registers are found at the levels that forbid them") {
  using enum Values;
  std::vector<Transaction> history{{{0, 0, 9}, {writing(0, 1), reading(2, 1)}},
                                   {{1, 0, 9}, {writing(1, 1), reading(0, 1)}},
                                   {{2, 0, 9}, {writing(2, 1)}},
                                   {{3, 0, 9}, {reading(1, 1), reading(0, 1)}}};
  CHECK(anomaly_in(history, registers, "read-committed").empty());
  history[2].accesses.push_back(reading(1, 1));
  CHECK(anomaly_in(history, registers, "read-uncommitted").empty());
  CHECK(anomaly_in(history, registers, "read-committed") == "G1c");
  for (std::size_t t = 0; t < 3; ++t) {
    history[t].accesses.push_back(writing(history[t].accesses[1].key, 2));
  }
  const Verdict circular = check_transactions(history, registers, {});
  CHECK(circular.anomalies.at(0).kind == "G0");
  CHECK(circular.anomalies[0].operations == std::vector<std::size_t>{0, 1, 2});
}

TEST_CASE("a register's intermediate value is no version, and its stale one shows by the clock") {
  CHECK(anomaly_in({{{0, 0, 9}, {writing(0, 1), reading(0, 2), writing(0, 3)}},
                    {{1, 0, 9}, {reading(0, 1), writing(0, 2)}}},
                   Values::registers, "read-uncommitted")
            .empty());
  const std::vector<Transaction> stale{
      {{0, 0, 1}, {writing(0, 1)}}, {{1, 2, 3}, {writing(0, 2)}}, {{2, 4, 5}, {reading(0, 1)}}};
  CHECK(anomaly_in(stale, Values::registers, "serializable").empty());
  CHECK(anomaly_in(stale, Values::registers, "strict-serializable") == "G-single-realtime");
}

TEST_CASE("an append that is not acknowledged may come late or never, but not in part") {
  using enum Values;
  History history;
  auto& all = history.transactions;
  all = {{{0, 0, 1, Outcome::unknown}, {writing(0, 1), writing(0, 2)}},
         {{1, 2, 3}, {history.listing(0, {})}}};
  const Verdict idle = check_transactions(all, lists, parse_isolation("strict-serializable"));
  CHECK(idle.anomalies.empty());
  CHECK(idle.doubt == "no transaction read what another wrote");
  all.push_back({{2, 4, 5}, {history.listing(0, {1, 2})}});
  CHECK(anomaly_in(all, lists, "strict-serializable,strong-session-serializable").empty());
  all[2].accesses = {history.listing(0, {2})};
  CHECK(anomaly_in(all, lists, "read-committed") == "torn-write");
}

TEST_CASE("many readers that miss many writers make no quadratic graph") {
  constexpr std::int64_t count = 30'000;
  std::vector<Transaction> history;
  history.reserve(2 * count);
  for (std::int64_t i = 0; i < count; ++i)
    history.push_back({{history.size(), 0, 1}, {reading(0)}});
  for (std::int64_t i = 1; i < count; ++i) {
    history.push_back({{history.size(), 2, 3}, {writing(0, i)}});
  }
  CHECK(anomaly_in(history, Values::lists, "strict-serializable").empty());
  history.push_back({{history.size(), 4, 5}, {reading(0)}});
  CHECK(anomaly_in(history, Values::lists, "strict-serializable") == "G-single-realtime");
}
