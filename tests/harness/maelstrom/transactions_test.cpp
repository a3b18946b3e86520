#include <algorithm>
#include <catch2/catch.hpp>

#include "harness/maelstrom/trials.hpp"

using namespace locus::test;

TEST_CASE("each wrong store of lists shows its anomaly, and passes the model just below") {
  struct Flawed {
    std::string flaw;
    std::string anomaly;
    std::string forbidding;
    std::string allowing;
    int clients = 4;
    std::string options;
  };
  const Flawed node = GENERATE(values<Flawed>(
      {{"invents", "unexpected", "read-uncommitted"},
       {"doubles", "duplicate-elements", "read-uncommitted"},
       {"foresees", "future-read", "read-uncommitted"},
       {"overlooks", "internal", "read-uncommitted"},
       {"interleaves", "G0", "read-uncommitted"},
       {"interleaves", "G1b", "read-committed"},
       {"aborts", "G1a", "read-committed", "read-uncommitted"},
       {"peeks", "G1c", "read-committed", "read-uncommitted"},
       {"overwrites", "incompatible-order", "read-committed"},
       {"merges", "lost-update", "cursor-stability", "read-committed", 10, "--key-count 1"},
       {"skews", "G-single", "consistent-view", "cursor-stability"},
       {"forks", "G-nonadjacent", "snapshot-isolation", "consistent-view", 40,
        "--key-count 2 --max-txn-length 2 --max-writes-per-key 999"},
       {"snapshots", "G2", "serializable", "strong-snapshot-isolation"},
       {"lags", "G-single-process", "strong-session-serializable", "serializable", 1},
       {"lags", "G-single-realtime", "strict-serializable", "serializable"}}));
  const auto under = [&](const std::string& model) {
    return try_node(
        fmt::format("-w txn-list-append --node-count 1 --concurrency {} --operations 200 "
                    "--consistency-models {} {} {}",
                    node.clients, model, node.options, patiently),
        fmt::format("transactor.py {} {}", node.flaw, node.clients));
  };
  const auto result = under(node.forbidding);
  CAPTURE(node.flaw, result.value("error", ""));
  CHECK(result["exit"] == 1);
  CHECK(std::ranges::any_of(result.at("anomalies"),
                            [&](const auto& it) { return it["kind"] == node.anomaly; }));
  if (!node.allowing.empty()) CHECK(under(node.allowing)["valid"] == true);
}

TEST_CASE("transactions are held to strict serializability unless told otherwise") {
  const std::string workload = GENERATE("txn-list-append", "txn-rw-register");
  const std::string options =
      fmt::format("-w {} --node-count 2 --operations 100 {}", workload, patiently);
  const auto right = try_node(options, "node.py " + workload);
  CHECK(right["valid"] == true);
  CHECK(right["forbidden"].back() == "G2-realtime");
  CHECK(try_node(options, "node.py " + workload + " alone")["valid"] == false);
}
