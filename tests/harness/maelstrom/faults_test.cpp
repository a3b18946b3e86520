#include <algorithm>
#include <catch2/catch.hpp>

#include "harness/maelstrom/trials.hpp"
#include "locus/harness/maelstrom/nemesis.hpp"

using namespace locus;
using namespace locus::test;
using Catch::Contains;

TEST_CASE("loss and duplication reach the nodes, and only one that repeats itself survives") {
  const std::string options = fmt::format("-w g-set --node-count 2 --operations 40 {}", patiently);
  const auto right = try_node(options + " --loss 30% --duplicate 40%", "spreader.py repeat");
  CHECK(right["valid"] == true);
  CHECK(right["messages"]["dropped"] > 0);
  CHECK(right["messages"]["duplicated"] > 0);
  CHECK(try_node(options + " --loss 100%", "spreader.py once")["valid"] == false);
}

TEST_CASE("a node hears from the others only once it has answered init") {
  const ScratchFolder folder;
  const auto result = try_node(fmt::format("-w g-set --node-count 2 --operations 10 {}", patiently),
                               "spreader.py repeat", folder);
  CHECK(result["valid"] == true);
  CHECK(contents_of(folder.path("store/latest/node-logs/n1.log")) == "started\ngreeted\n");
}

TEST_CASE("a scenario's partition parts nodes, but not from the services") {
  const ScratchFolder folder;
  const std::string options = fmt::format(
      "-w g-set --node-count 2 --operations 20 {} --scenario {}", patiently,
      folder.write("parted.toml", "[[fault]]\nkind = \"partition\"\nside = [\"n0\"]\n"));
  const auto parted = try_node(options, "spreader.py once");
  CHECK(parted["valid"] == false);
  CHECK(parted["messages"]["dropped"] > 0);
  CHECK(try_node(options, "spreader.py service")["valid"] == true);
}

TEST_CASE("the nemeses restart and pause the process") {
  const std::string nemesis = GENERATE("kill", "pause");
  const ScratchFolder folder;
  const auto result = try_node(
      "-w g-set --node-count 1 --rate 100 --time-limit 0.5 --nemesis-interval 0.2 --seed 1 "
      "--recovery 0 --init-timeout 120 --reply-timeout 2 --nemesis " +
          nemesis,
      "spreader.py service", folder);
  CAPTURE(result);
  CHECK(result["anomaly_count"] == 0);
  CHECK(result.at("faults").at(0)["kind"] == nemesis);
  CHECK_THAT(first_log(folder), Contains(nemesis == "kill" ? "started\nstarted" : "thawed"));
}

TEST_CASE("the seed fixes the nemeses' faults, which spare a majority and end in time") {
  using namespace std::chrono_literals;
  const auto drawn = [](std::uint64_t seed) {
    maelstrom::Plan plan{.names = {"a", "b", "c", "d", "e"},
                         .nemeses = {.partition = true, .interval = 3s},
                         .time_limit = 20s,
                         .seed = seed};
    maelstrom::add_nemesis_faults(plan);
    return plan.network.faults;
  };
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const std::vector<Fault> all = drawn(seed);
    CHECK(!all.empty());
    CHECK((all == drawn(seed) && all != drawn(seed + 1)));
    CHECK(std::ranges::all_of(all, [](const Fault& fault) {
      return vertices_of(fault).size() <= 2 && Duration(when_of(fault).period.end) <= 20s;
    }));
  }
}

TEST_CASE("broadcast offers the topology that is asked for") {
  const auto offered = [](const std::string& options) {
    const ScratchFolder folder;
    try_node(fmt::format("-w broadcast --operations 1 {} {}", options, patiently),
             "node.py broadcast", folder);
    return nlohmann::json::parse(first_log(folder));
  };
  using Names = std::vector<std::string>;
  CHECK(offered("--node-count 4")["n3"] == Names{"n1", "n2"});
  CHECK(offered("--node-count 4 --topology tree2")["n1"] == Names{"n0", "n3"});
  CHECK(offered("--graph cycle:4")["n0"] == Names{"n1", "n3"});
}

TEST_CASE("messages take their latency, or the graph's delays along the quickest path") {
  const ScratchFolder folder;
  const auto longest = [](const std::string& options) {
    return try_node(fmt::format("-w echo --operations 30 {} {}", options, patiently),
                    "node.py echo")["latency_ms"]["max"];
  };
  CHECK(longest("--node-count 2 --latency 150") >= 150);
  const std::string graph = folder.write("path.csv", "source,target,wait\na,b,150\nb,c,200\n");
  CHECK(longest("--link-delay wait:ms --graph " + graph) >= 350);
}
