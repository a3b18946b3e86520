#include <regex>

#include "harness/faults/workshop.hpp"

namespace locus::test {

TEST_CASE_METHOD(Workshop, "hunt finds nothing in the library that explore passes", "[slow]") {
  const std::vector<std::string> in_rounds{"stop",  "omit",          "amnesia",
                                           "churn", "corrupt-state", "byzantine --lies 0,1"};
  std::vector<std::string> with_events = in_rounds;
  with_events.insert(with_events.end(), {"crash", "slow", "loss,cut,partition,crash --links raw",
                                         "duplicate --links raw"});
  const std::string ring = " --graph cycle:3 --orient ring";
  const std::string pair = " --graph path:2";
  // Those of the event style that never halt have no end that a search could reach.
  const std::vector<std::pair<std::string, bool>> protocols{
      {"flood" + pair, false},
      {"echo" + pair, false},
      {"bfs" + pair, false},
      {"async-bfs" + pair, true},
      {"leader" + pair, false},
      {"gather:radius=1" + pair, false},
      {"cole-vishkin" + pair, false},
      {"linial" + pair, false},
      {"random-coloring" + pair, false},
      {"luby-mis" + pair, false},
      {"maximal-matching" + pair, false},
      {"mst" + pair, false},
      {"floodset --graph complete:3 --each-input 0,1", false},
      {"phase-king --graph complete:5", false},
      {"ben-or --graph complete:3 --input 0=1 --input 1=1 --input 2=1", true},
      {"bracha --graph complete:2", true},
      {"paxos --graph complete:2 --param tries=1", true},
      {"chandy-lamport --links fifo --param transfers=1" + pair, true},
      {"dijkstra-ring --until 6" + ring, false},
      {"stable-coloring --until 4" + pair, false},
      {"push-sum --until 3 --param digits=0" + pair, false},
      {"distance-vector --until 4" + pair, false},
      {"lcr" + ring, true},
      {"hirschberg-sinclair" + ring, true},
      {"chord --reach all --param lookups=1" + pair, true}};
  int proofs = 0;
  for (const auto& [protocol, has_events] : protocols) {
    for (const std::string& kind : has_events ? with_events : in_rounds) {
      const std::string options = fmt::format(" --protocol {} --faults {} --out {} --seed ",
                                              protocol, kind, path("f.toml"));
      const auto passes = [&](const std::string& seed) {
        return locus_json("explore --max-depth 30 --memory 8MiB --budget 2s" + options +
                          seed)["exit"] == 0;
      };
      if (!passes("1")) continue;
      ++proofs;
      const json hunted =
          locus_json("hunt --tries 150 --max-faulty 1 --max-strikes 1" + options + "1");
      INFO(options << hunted);
      REQUIRE(hunted["exit"] != 2);
      if (hunted["found"] != true) continue;
      // The hunt has drawn other identifiers and coins.
      std::smatch seed;
      const std::string scenario = contents_of(path("f.toml"));
      REQUIRE(std::regex_search(scenario, seed, std::regex("\nseed = \"?(\\d+)")));
      CHECK_FALSE(passes(seed[1]));
    }
  }
  CHECK(proofs > 30);
}

}  // namespace locus::test
