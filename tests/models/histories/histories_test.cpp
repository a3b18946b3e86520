#include <catch2/catch.hpp>
#include <set>

#include "locus/models/base/random.hpp"
#include "locus/models/histories/counters.hpp"
#include "locus/models/histories/logs.hpp"
#include "locus/models/histories/sets.hpp"

using namespace locus;
using namespace locus::histories;

namespace {

/// One after another, by id.
Call in_turn(std::size_t id, Outcome outcome = Outcome::ok) {
  return {id, 10 * static_cast<std::int64_t>(id), 10 * static_cast<std::int64_t>(id) + 1, outcome};
}

std::string first_kind(const Verdict& verdict) {
  return verdict.anomalies.empty() ? "" : verdict.anomalies[0].kind;
}

}  // namespace

TEST_CASE("a set may be stale until the final reads, which need what anyone has seen") {
  const std::vector<Call> adds{in_turn(0), in_turn(1, Outcome::unknown)};
  std::vector<SetRead> reads{{in_turn(2), {}}, {in_turn(3), {true}}, {in_turn(4), {true}, true}};
  const SetVerdict stale = check_set(adds, reads);
  CHECK(stale.verdict.anomalies.empty());
  CHECK(stale.stable_latencies == std::vector<std::int64_t>{19});
  reads[1].has = {true, true};
  CHECK(check_set(adds, reads).verdict.anomalies.at(0).operations ==
        std::vector<std::size_t>{1, 3, 4});
}

TEST_CASE("a counter may hold exactly the sums that the unknown additions allow") {
  Random random(1);
  for (int trial = 0; trial < 100; ++trial) {
    std::vector<CounterOperation> adds;
    std::set<std::int64_t> sums{0};
    for (std::size_t id = 0; id < 10; ++id) {
      const auto outcome = static_cast<Outcome>(random.below(3));
      const std::int64_t delta = 3 * static_cast<std::int64_t>(random.below(4)) - 5;
      adds.push_back({in_turn(id, outcome), delta});
      if (outcome == Outcome::failed) continue;
      std::set<std::int64_t> next = outcome == Outcome::ok ? std::set<std::int64_t>() : sums;
      for (const std::int64_t sum : sums) next.insert(sum + delta);
      sums = next;
    }
    for (std::int64_t value = -55; value <= 55; ++value) {
      const std::vector<CounterOperation> reads{{in_turn(10), value}};
      REQUIRE(check_counter(adds, reads).anomalies.empty() == sums.contains(value));
    }
  }
}

TEST_CASE("a log may have gaps and lag, but no message twice or from nowhere") {
  LogHistory log{.sends = {{in_turn(0), 0, 7, 10}, {in_turn(1), 0, 8, 15}}};
  const auto polled = [&](std::vector<LogHistory::Entry> entries) {
    log.polls = {{in_turn(5), 0, std::move(entries)}};
    return first_kind(check_log(log));
  };
  CHECK(polled({{10, 7}}).empty());
  CHECK(polled({{10, 7}, {15, 8}}).empty());
  CHECK(polled({{15, 8}}) == "skip");
  CHECK(polled({{10, 7}, {11, 7}}) == "duplicate");
  CHECK(polled({{10, 7}, {11, 9}}) == "unexpected");
  log.sends.push_back({in_turn(2, Outcome::unknown), 1, 9});
  CHECK(polled({{10, 7}, {11, 9}}).empty());
  log.sends.push_back({in_turn(3), 0, 6, 12});
  CHECK(polled({}) == "nonmonotonic-send");
}

TEST_CASE(
    "a drained log must have shown each acknowledged message, and unanswered sends keep order") {
  LogHistory log{.sends = {{in_turn(0), 0, 7, 10}, {in_turn(1, Outcome::unknown), 0, 8}},
                 .was_drained = true};
  CHECK(first_kind(check_log(log)) == "unseen");
  log.polls = {{in_turn(2), 0, {{10, 7}}}};
  CHECK(first_kind(check_log(log)).empty());
  log.polls = {{in_turn(2), 0, {{9, 8}, {10, 7}}}};
  CHECK(first_kind(check_log(log)) == "nonmonotonic-send");
}
