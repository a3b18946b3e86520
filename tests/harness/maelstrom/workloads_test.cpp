#include <catch2/catch.hpp>

#include "harness/maelstrom/trials.hpp"
#include "locus/harness/maelstrom/workloads/workload.hpp"
#include "locus/models/base/text.hpp"

using namespace locus;
using namespace locus::test;

TEST_CASE("a right node passes each workload") {
  const std::string workload = GENERATE(from_range(maelstrom::workload_names()));
  const auto result =
      try_node(fmt::format("-w {} --node-count 2 --concurrency 2n --operations 150 {} "
                           "--consistency-models read-committed",
                           workload, patiently),
               "node.py " + workload);
  CAPTURE(result);
  CHECK(result["exit"] == 0);
  CHECK(result["valid"] == true);
  CHECK(result["replays"] == false);
  CHECK(result["operations"]["count"] >= 150);
  CHECK(result["operations"]["unknown"] == 0);
  CHECK(result["messages_per_operation"]["servers"] > 0);
  CHECK(result["latency_ms"]["max"] >= result["latency_ms"]["median"]);
}

TEST_CASE("wrong nodes are caught, with the few operations that show it") {
  struct Flawed {
    std::string workload;
    std::string flaw;
    std::string anomaly;
  };
  const Flawed node = GENERATE(values<Flawed>({{"echo", "shouts", "wrong-echo"},
                                               {"echo", "unavailable", "no-echo"},
                                               {"unique-ids", "alone", "duplicate-id"},
                                               {"broadcast", "alone", "lost"},
                                               {"broadcast", "invents", "unexpected"},
                                               {"g-set", "alone", "lost"},
                                               {"g-set", "denies", "unexpected"},
                                               {"g-counter", "alone", "wrong-sum"},
                                               {"pn-counter", "alone", "wrong-sum"},
                                               {"pn-counter", "invents", "wrong-sum"},
                                               {"lin-kv", "stale", "not-linearizable"},
                                               {"lin-kv", "lax", "not-linearizable"},
                                               {"lin-kv", "forgets", "not-linearizable"},
                                               {"kafka", "reuses", "inconsistent-offset"},
                                               {"kafka", "skips", "skip"},
                                               {"kafka", "first-only", "unseen"},
                                               {"kafka", "drop-tail", "unseen"},
                                               {"kafka", "dedupes", "unseen"},
                                               {"kafka", "rewinds", "nonmonotonic-poll"},
                                               {"kafka", "overcommits", "uncommitted"},
                                               {"txn-rw-register", "aborts", "G1a"},
                                               {"txn-rw-register", "intermediate", "G1b"},
                                               {"txn-rw-register", "forgets", "internal"}}));
  // With one client the history is the same at any speed. Two nodes that are alone differ anyway.
  const auto result = try_node(
      fmt::format("-w {} --node-count {} --operations 100 --consistency-models read-committed {}",
                  node.workload, node.flaw == "alone" ? 2 : 1, patiently),
      fmt::format("node.py {} {}", node.workload, node.flaw));
  CAPTURE(node.workload, node.flaw, result);
  CHECK(result["exit"] == 1);
  CHECK(result["valid"] == false);
  CHECK(result.at("anomalies").at(0)["kind"] == node.anomaly);
  CHECK(!result["anomalies"][0]["operations"].empty());
  CHECK(result["anomalies"][0]["operations"].size() <= 6);
}

TEST_CASE("what Maelstrom allows a node is valid") {
  const auto [workload, habit] = GENERATE(table<std::string, std::string>(
      {{"lin-kv", "codeless"}, {"lin-kv", "forwards"}, {"kafka", "lags"}}));
  const auto result =
      try_node(fmt::format("-w {} --node-count 1 --operations 100 {}", workload, patiently),
               fmt::format("node.py {} {}", workload, habit));
  CAPTURE(habit, result);
  CHECK(result["valid"] == true);
  CHECK(result["operations"]["unknown"] == (habit == "codeless" ? 10 : 0));
}

TEST_CASE("what Maelstrom does not take from a node is not valid") {
  const auto [workload, flaw, cause] = GENERATE(
      table<std::string, std::string, std::string>({{"g-set", "repeats", "in add_ok"},
                                                    {"broadcast", "repeats", "in topology_ok"},
                                                    {"g-counter", "floats", "without a point"},
                                                    {"lin-kv", "swapless", "no cas succeeded"}}));
  const auto result =
      try_node(fmt::format("-w {} --node-count 1 --operations 50 {}", workload, patiently),
               fmt::format("node.py {} {}", workload, flaw));
  CHECK(result["valid"] == false);
  CHECK_THAT(result.value("error", ""), Catch::Contains(cause));
}

TEST_CASE("a node that a fault has stopped owes no echo") {
  const ScratchFolder folder;
  const std::string scenario =
      folder.write("s.toml", "[[fault]]\nkind = \"stop\"\nvertex = \"n1\"\n");
  const auto result = try_node(
      fmt::format("-w echo --node-count 2 --operations 20 --scenario {} {}", scenario, patiently),
      "node.py echo");
  CHECK(result["operations"]["failed"] > 0);
  CHECK(result["valid"] == true);
}

TEST_CASE("Maelstrom's other options are taken") {
  const ScratchFolder folder;
  const std::string workload = GENERATE("kafka", "txn-list-append");
  const auto result = try_node(
      fmt::format("-w {} -n d --node=e --nodes c --nodes-file {} --no-ssh --username me "
                  "--leave-db-running --max-writes-per-key 10000000 --key-count 2000 "
                  "--max-txn-length 200 --consistency-models {} --operations 60 {}",
                  workload, folder.write("nodes", "a\r\nb\r\n\r\n"),
                  workload == "kafka" ? "linearizable" : "serializable,read-atomic", patiently),
      "node.py " + workload);
  CAPTURE(result);
  CHECK(result["valid"] == true);
  CHECK(result["nodes"] == std::vector<std::string>{"a", "b", "c", "d", "e"});
  CHECK_THAT(result.at("notes").at(0).get<std::string>(),
             Catch::Contains(workload == "kafka" ? "ignores" : "read-atomic forbids more"));
}

TEST_CASE("read uncommitted allows dirty reads, but not the loss of a transaction's own write") {
  const std::string options = fmt::format(
      "-w txn-rw-register --node-count 1 --operations 100 --consistency-models read-uncommitted {}",
      patiently);
  CHECK(try_node(options, "node.py txn-rw-register aborts")["valid"] == true);
  CHECK(try_node(options, "node.py txn-rw-register forgets")["valid"] == false);
}

TEST_CASE("availability is measured, and enforced if asked for") {
  const auto with = [](const char* share) {
    return try_node(fmt::format("-w unique-ids --node-count 1 --operations 20 --availability {} {}",
                                share, patiently),
                    "node.py unique-ids unavailable");
  };
  const auto half = with("0.5");
  CHECK(half["availability"] == 0.5);
  CHECK(half["valid"] == true);
  CHECK(with("total")["valid"] == false);
}

TEST_CASE("the seed fixes the requests") {
  const auto requests = [](int seed) {
    const ScratchFolder folder;
    try_node(fmt::format("--node-count 1 --operations 20 --rate 2000 --reply-timeout 120 "
                         "--init-timeout 120 --seed {}",
                         seed),
             "node.py lin-kv", folder);
    const std::string history = contents_of(folder.path("store/latest/history.jsonl"));
    std::vector<std::string> all;
    for (const std::string_view line : split(trim(history), '\n')) {
      all.push_back(nlohmann::json::parse(line)["request"].dump());
    }
    return all;
  };
  const std::vector<std::string> first = requests(5);
  CHECK(first.size() == 20);
  CHECK(requests(5) == first);
  CHECK(requests(6) != first);
}

TEST_CASE("the report has the diagram, the latencies and the command line") {
  const ScratchFolder folder;
  const auto result = try_node(fmt::format("-w echo --node-count 2 --operations 5 --test-count 2 "
                                           "--report {} {}",
                                           folder.path("page.html"), patiently),
                               "node.py echo", folder);
  CHECK(result["tests"] == 2);
  CHECK(result["seed"] == 2);
  const std::string page = contents_of(folder.path("page.html"));
  for (const char* part : {R"("realTime":true)", "Latency of each operation", "echo_ok",
                           "--bin python3 -- tests/harness/maelstrom/node.py echo"}) {
    CAPTURE(part);
    CHECK(page.find(part) != std::string::npos);
  }
}
