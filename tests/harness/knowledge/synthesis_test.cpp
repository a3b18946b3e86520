#include <map>
#include <set>

#include "harness/faults/workshop.hpp"

namespace locus::test {
namespace {

struct Synthesis : Workshop {
  /// What it finds must pass a search of all identifiers and ports.
  void possible(const std::string& graph, const std::string& question,
                const std::string& check) const {
    CAPTURE(graph, question);
    const json found = locus_json(
        fmt::format("synthesize --graph {} {} --out {}", graph, question, path("found.py")));
    REQUIRE(found["exit"] == 0);
    CHECK(found["possible"] == true);
    const json search = locus_json(fmt::format(
        "explore --graph {} --protocol {} --check {} --each-ports {}", graph, path("found.py"),
        check, found.contains("id_range") ? "--each-ids" : "--ids none"));
    CHECK(search["exhaustive"] == true);
    CHECK(search["judged"] == true);
  }

  static json witness(const std::string& graph, const std::string& question) {
    CAPTURE(graph, question);
    const json found = locus_json(fmt::format("synthesize --graph {} {}", graph, question));
    REQUIRE(found["exit"] == 1);
    CHECK(found["possible"] == false);
    return found["witness"];
  }

  /// Real runs must give equal views to just those vertices that have equal letters.
  void confirm_views(const json& instances, int rounds) const {
    const std::string viewer = protocol(fmt::format(R"(
    def step(self, inbox):
        self.output = repr((self.output or (self.id if self.params else 0), inbox))
        for port in self.ports: self.send(port, (port, self.output))
        if self.round == {}: self.halt())",
                                                    rounds));
    std::set<json> letters;
    std::set<json> views;
    std::set<std::pair<json, json>> pairs;
    for (const json& it : instances) {
      const json seen =
          locus_json(fmt::format("run --protocol {} {}{}", viewer, it["options"].get<std::string>(),
                                 it["ids"].is_null() ? "" : " --param ids=1"))["outputs"][0];
      for (std::size_t v = 0; v < it["views"].size(); ++v)
        pairs.emplace(*letters.insert(it["views"][v]).first, *views.insert(seen.at(v)).first);
    }
    CHECK(pairs.size() == letters.size());
    CHECK(pairs.size() == views.size());
  }
};

/// By plain backtracking: whether the views have a colouring that is proper on every instance.
bool can_colour(const json& instances, int colours) {
  std::map<std::string, std::set<std::string>> beside;
  for (const json& it : instances) {
    for (std::size_t v = 0; v < it["views"].size(); ++v) {
      for (const std::size_t u : it["ports"][v])
        beside[it["views"][v]].insert(it["views"][u].get<std::string>());
    }
  }
  std::map<std::string, int> colour;
  const auto extend = [&](const auto& again, auto next) -> bool {
    if (next == beside.end()) return true;
    int& own = colour[next->first];
    for (own = colours; own > 0; --own) {
      const auto clashes = [&](const std::string& other) { return colour[other] == own; };
      if (std::ranges::none_of(next->second, clashes) && again(again, std::next(next))) return true;
    }
    return false;
  };
  return extend(extend, beside.begin());
}

TEST_CASE_METHOD(Synthesis, "the known limits of colouring a cycle come out") {
  const std::string three = "--orient ring --model coloring:q=3 --rounds ";
  possible("cycle:3", three + "0 --id-range 3", "coloring:q=3 --orient ring");
  CHECK_FALSE(can_colour(witness("cycle:3", three + "0 --id-range 4"), 3));
  possible("cycle:4", three + "1 --id-range 6", "coloring:q=3 --orient ring");
  for (const char* ids : {"5,0,3,4", "2,5,4,1"}) {
    CHECK(locus_json(fmt::format(
              "run --graph cycle:4 --orient ring --check coloring:q=3 --ids {} --protocol {}", ids,
              path("found.py")))["valid"] == true);
  }
  CHECK_THAT(locus_json("run --graph cycle:4 --orient ring --ids 0,1,2,6 --protocol " +
                        path("found.py"))["error"],
             Contains("--ids below 6"));
  CHECK(witness("cycle:4", three + "1 --id-range 7").size() < 100);
  possible("cycle:4", "--model coloring:q=2 --rounds 1 --id-range 4", "coloring:q=2");
}

TEST_CASE_METHOD(Synthesis, "a witness is real, and no part of it can be spared") {
  const json instances = witness("cycle:4", "--model coloring:q=2 --rounds 1 --id-range 5");
  confirm_views(instances, 1);
  CHECK_FALSE(can_colour(instances, 2));
  for (std::size_t i = 0; i < instances.size(); ++i) {
    json fewer = instances;
    fewer.erase(i);
    CHECK(can_colour(fewer, 2));
  }
  const json ring = witness("cycle:6", "--model maximal-independent-set --rounds 5 --ids none");
  CHECK(ring.size() == 1);
  confirm_views(ring, 5);
  // Most of this cycle lies outside any one constraint's neighbourhood.
  const json large = witness("cycle:30", "--model coloring:q=3 --rounds 1 --ids none");
  confirm_views(large, 1);
  CHECK_FALSE(can_colour(large, 3));
}

TEST_CASE_METHOD(Synthesis, "synthesis takes other models, and all the graphs of a file") {
  possible("path:4", "--model maximal-independent-set --rounds 2 --id-range 4", "mis");
  possible("star:4", "--model dominating-set --rounds 0 --ids none", "dominating-set");
  possible("path:4", "--model perfect-matching --rounds 1 --ids none", "maximal-matching");
  witness("path:4", "--model perfect-matching --rounds 0 --ids none");
  possible("cycle:4", "--model perfect-matching --rounds 2 --id-range 4 --orient ring",
           "maximal-matching --orient ring");
  witness("cycle:3", "--model perfect-matching --rounds 2 --id-range 3");
  witness("path:2", "--model coloring:q=1 --rounds 1 --id-range 2");
  possible("path:3", "--model homomorphism:target=path:2 --rounds 0 --ids none", "coloring:q=2");

  possible(write("both.g6", "A_\nBg\n"), "--model coloring:q=2 --rounds 1 --id-range 3",
           "coloring:q=2");
  const std::string set = "--model maximal-independent-set --rounds 0 --ids none";
  // The one needs its vertices of degree 2 in the set, and the other needs them out of it.
  possible("graph6:Cz", set, "mis");
  possible("graph6:Ch", set, "mis");
  CHECK(witness(write("more.g6", "Bg\nCh\nCz\n"), set).size() == 2);
}

TEST_CASE_METHOD(Synthesis, "synthesis refuses what is too large, or no local problem") {
  const std::string colour = "synthesize --graph cycle:9 --model coloring:q=3 ";
  for (const auto& [options, cause] :
       std::map<std::string, std::string>{{"--rounds 3 --id-range 1000", "the limit"},
                                          {"--rounds 1 --id-range 20 --memory 1MiB", "--memory"},
                                          {"--rounds 1 --id-range 20 --budget 1ms", "--budget"}}) {
    const json result = locus_json(colour + options + " --out " + path("no.py"));
    CHECK(result["exit"] == 3);
    CHECK(result.at("possible").is_null());
    CHECK_THAT(result["error"], Contains(cause));
  }
  CHECK_FALSE(std::filesystem::exists(path("no.py")));
  CHECK_THAT(locus_json(colour + "--rounds 1")["error"], Contains("--id-range K or --ids none"));
  CHECK_THAT(locus_json(colour + "--rounds 1 --id-range 8")["error"], Contains("9 vertices"));
  CHECK(locus_json(
            "synthesize --graph cycle:4 --model spanning-tree --rounds 1 --ids none")["exit"] == 2);
}

}  // namespace
}  // namespace locus::test
