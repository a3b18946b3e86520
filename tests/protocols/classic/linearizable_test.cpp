#include <algorithm>
#include <catch2/catch.hpp>
#include <map>
#include <set>

#include "locus/protocols/checkers/catalog.hpp"
#include "locus/protocols/interface/operations.hpp"

namespace locus::test {
namespace {

using Store = std::map<Output, Output>;

Output quoted(const std::string& text) {
  return '"' + text + '"';
}

Output apply_to(Store& store, const Operation& it) {
  Output& value = store[it.arguments[0]];
  if (it.name == "get") return value;
  if (it.name == "cas" && value != it.arguments[1]) return "false";
  if (it.name == "append" && value != Output()) {
    std::get<std::string>(value).pop_back();
    std::get<std::string>(value) += std::get<std::string>(it.arguments[1]).substr(1);
  } else {
    value = it.arguments.back();
  }
  return it.name == "cas" ? Output("true") : Output();
}

/// The number of an operation that need not happen, nor have its result unless that is a refusal.
constexpr std::uint64_t spare = 1;

/// By trying every order of one key's operations. The wrong case does not `mind_clients`.
bool store_has_order(const std::vector<Operation>& all, bool mind_clients = true) {
  // Which have been placed, and the store after them.
  std::set<std::pair<unsigned, Store>> reached{{0, {}}};
  for (const auto& [placed, store] : reached) {
    const auto any_left = [&, mask = placed](const auto& test) {
      return std::ranges::any_of(all, [&](const Operation& it) {
        return (mask >> (&it - all.data()) & 1U) == 0 && it.result && test(it);
      });
    };
    if (!any_left([](const Operation&) { return true; })) return true;
    for (std::size_t i = 0; i < all.size(); ++i) {
      const Operation& next = all[i];
      const auto precedes = [&](const Operation& it) {
        return it.end.moment < next.start.moment ||
               (mind_clients && it.vertex == next.vertex && it.end.place < next.start.place);
      };
      if ((placed >> i & 1U) != 0 || any_left(precedes)) continue;
      if (next.number == spare) reached.emplace(placed | 1U << i, store);
      Store after = store;
      const Output result = apply_to(after, next);
      const bool is_free = !next.result || (next.number == spare && next.result != Output("false"));
      if (is_free || result == *next.result) reached.emplace(placed | 1U << i, after);
    }
  }
  return false;
}

/// A value that is written just once tells the search where it came from.
Operation random_operation(Random& random, std::uint64_t place, int kind_of_history) {
  const auto text = [&] {
    return quoted(std::array{"a", "b", "ab", "aa", "", "c"}.at(random.below(6)));
  };
  const std::string name = std::array{"get", "get", "put", "append", "cas"}.at(
      random.below(kind_of_history % 2 == 0 ? 4 : 5));
  Operation it{.name = name, .arguments = {quoted("k")}};
  if (name == "cas") it.arguments.push_back(random.chance(0.3) ? Output() : text());
  if (name != "get")
    it.arguments.push_back(
        kind_of_history < 2 || random.chance(0.2) ? text() : quoted(std::to_string(place)));
  return it;
}

/// Many of its events share an instant, and most of its results are those of some store.
std::vector<Operation> random_store_history(Random& random) {
  std::vector<Operation> history;
  std::vector<std::pair<std::size_t, Output>> open;
  Store store;
  std::int64_t now = 0;
  const auto kind = static_cast<int>(random.below(4));
  for (std::uint64_t place = 0; place < 11; ++place) {
    now += random.chance(0.3) ? 1 : 0;
    if (open.empty() || random.chance(0.45)) {
      Operation& it = history.emplace_back(random_operation(random, place, kind));
      it.vertex = static_cast<Vertex>(random.below(2));
      it.start = {now, 0, place};
      Store blank;
      open.emplace_back(history.size() - 1, apply_to(random.chance(0.25) ? blank : store, it));
      continue;
    }
    const auto ending = open.begin() + static_cast<std::ptrdiff_t>(random.below(open.size()));
    if (random.chance(0.85)) history[ending->first].result = ending->second;
    history[ending->first].end = {now, 0, place};
    open.erase(ending);
  }
  return history;
}

std::optional<Contradiction> judge_store(const std::vector<Operation>& history) {
  static const auto checker = make_checker("linearizable:kv");
  return operations_judge(checker.get())->judge(history);
}

}  // namespace

TEST_CASE("the check of a store agrees with brute force, also where events share an instant") {
  Random random(1);
  int linearizable = 0;
  int by_clients_order = 0;
  constexpr int trials = 3000;
  for (int trial = 0; trial < trials; ++trial) {
    std::vector<Operation> history = random_store_history(random);
    const std::optional<Contradiction> found = judge_store(history);
    CAPTURE(trial);
    REQUIRE(!found == store_has_order(history));
    linearizable += found ? 0 : 1;
    if (!found) continue;
    by_clients_order += store_has_order(history, false) ? 1 : 0;
    // Those that it does not show play no part.
    for (std::size_t i = 0; i < history.size(); ++i) {
      if (std::ranges::count(found->operations, i) == 0) history[i].number = spare;
    }
    REQUIRE(!store_has_order(history));
  }
  CHECK(linearizable > trials / 4);
  CHECK(linearizable < 9 * trials / 10);
  CHECK(by_clients_order > 20);
}

TEST_CASE("sixty clients on one key are judged, since their values differ") {
  Random random(2);
  Store store;
  std::vector<Operation> history;
  for (std::int64_t i = 0; i < 3000; ++i) {
    Operation& it = history.emplace_back(random_operation(random, 0, 2));
    if (it.name != "get") it.arguments.back() = quoted(std::to_string(i) + ';');
    it.vertex = static_cast<Vertex>(i);
    it.start.moment = i - static_cast<std::int64_t>(random.below(60));
    it.end.moment = i + static_cast<std::int64_t>(random.below(60));
    it.result = apply_to(store, it);
  }
  CHECK(!judge_store(history));
  const auto last_get =
      std::ranges::find(history.rbegin(), history.rend(), "get", &Operation::name);
  last_get->result = quoted("never written");
  CHECK(judge_store(history)->operations.size() == 1);
  last_get->result = Output();
  CHECK(judge_store(history)->operations.size() == 2);
}

TEST_CASE("a stale read among 20,000 operations is shown with the two writes that matter") {
  // With none, all happen at one instant.
  const std::int64_t pace = GENERATE(0, 1);
  std::vector<Operation> history;
  for (std::int64_t i = 0; i < 20'000; ++i) {
    const auto point = [&](std::int64_t place) {
      return Operation::Point{pace * place, 0, static_cast<std::uint64_t>(place)};
    };
    history.push_back(i % 2 == 0
                          ? Operation{0, 0, "put", {1, i}, point(2 * i), Output(), point(2 * i + 1)}
                          : Operation{0, 0, "get", {1}, point(2 * i), i - 1, point(2 * i + 1)});
  }
  CHECK(!judge_store(history));
  history[15'001].result = 14'998;
  CHECK(judge_store(history)->operations == std::vector<std::size_t>{14'998, 15'000, 15'001});
}

}  // namespace locus::test
