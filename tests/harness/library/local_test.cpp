#include <algorithm>
#include <bit>
#include <set>

#include "locus/models/graph/generators.hpp"
#include "running.hpp"

// The bounds of the LOCAL and CONGEST algorithms, and wrong outputs that their checkers catch.

namespace locus::test {
namespace {

using Catch::Contains;
using nlohmann::json;

/// The complaint about a protocol that outputs these Python values, by vertex.
std::string complaint(const std::string& options, const std::string& outputs) {
  const ScratchFolder folder;
  const std::string fixed = folder.write("fixed.py",
                                         "from locus import Vertex\nclass Fixed(Vertex):\n"
                                         "    def step(self, inbox): self.halt(); self.output = (" +
                                             outputs + ")[self.id]\n");
  return error_of_run(fixed, options + " --ids sequential", 1);
}

int least_cover(const Graph& graph) {
  int least = static_cast<int>(graph.vertex_count());
  const std::vector<Edge> edges = graph.edges();
  for (unsigned set = 0; set < 1U << graph.vertex_count(); ++set) {
    const auto is_covered = [&](const Edge& it) {
      return ((set >> it.from | set >> it.to) & 1U) != 0;
    };
    if (std::ranges::all_of(edges, is_covered)) least = std::min(least, std::popcount(set));
  }
  return least;
}

TEST_CASE("a bipartite matching takes at most 2Δ + 1 rounds, under any ports") {
  const ScratchFolder folder;
  std::string sides;
  for (unsigned v = 0; v < 64; ++v) sides += fmt::format("{}\n", std::popcount(v) % 2);
  const std::string cube =
      "--graph hypercube:6 --ids none --ports random --inputs " + folder.write("sides.csv", sides);
  for (const char* seed : {" --seed 1", " --seed 2"})
    CHECK(valid_run("bipartite-matching", cube + seed)["rounds"] <= 13);
  CHECK(locus_json(
            "explore --graph grid:2x3 --protocol bipartite-matching --each-ports --max-rounds 7 "
            "--input 1=1 --input 3=1 --input 5=1")["exhaustive"] == true);
  CHECK_THAT(error_of_run("bipartite-matching", "--graph cycle:3 --input 0=1", 1),
             Contains("2-colouring"));
}

TEST_CASE("the vertex cover takes at most 2Δ rounds, and is at most three times the least") {
  for (const char* source :
       {"star:14", "path:3", "petersen", "gnp:n=14,p=0.2", "gnp:n=14,p=0.6", "tree:n=13,arity=3"}) {
    CAPTURE(source);
    const Graph graph = generate_graph(source);
    const json result =
        valid_run("vertex-cover", fmt::format("--graph {} --ids none --ports random", source));
    CHECK(result["rounds"] <= 2 * graph.max_degree());
    CHECK(std::ranges::count(result["outputs"][0].get<std::vector<int>>(), 1) <=
          3L * least_cover(graph));
  }
  CHECK(locus_json("explore --graph graph6:Cz --protocol vertex-cover --each-ports --max-rounds 6")
            ["exhaustive"] == true);
}

TEST_CASE("all-pairs shortest paths take 2n rounds of short messages") {
  for (const char* graph : {"path:40", "tree:n=40,arity=3", "gnp:n=40,p=0.07"})
    CHECK(valid_run("apsp",
                    fmt::format("--graph {} --congest 48 --ports random", graph))["rounds"] == 80);
  CHECK(valid_run("apsp", "--graph star:40")["messages"]["protocol"] == 40 * 2 * 39);
}

TEST_CASE(
    "a network decomposition has O(log n) colours, and a phase of log n + 3 rounds for each") {
  for (const char* graph : {"torus:20x20", "path:400"}) {
    const json result = valid_run("decomposition", fmt::format("--graph {}", graph));
    int colours = 0;
    std::set<json> clusters;
    for (const json& output : result["outputs"][0]) {
      colours = std::max(colours, output[0].get<int>() + 1);
      clusters.insert(output);
    }
    CHECK(colours <= 2 * 9);
    CHECK(clusters.size() < 400);
    CHECK(result["rounds"] == colours * (9 + 3));
  }
  const std::string check = "--check decomposition --graph ";
  CHECK_THAT(complaint(check + "path:3", "(0, 0), (0, 1), (1, 2)"), Contains("touch"));
  CHECK_THAT(complaint(check + "path:3", "(0, 0), (1, 1), (0, 0)"), Contains("no path"));
  CHECK_THAT(complaint(check + "path:40", "[(0, 0)] * 40"), Contains("17 hops"));
  CHECK_THAT(complaint(check + "path:200", "[(v, v) for v in range(200)]"),
             Contains("colour is not"));
}

TEST_CASE("Moser and Tardos leave no sink after O(log n) rounds") {
  const std::string graph = "--graph regular:n=1000,d=3 --ports random --param rounds=";
  valid_run("sinkless-orientation", graph + "20");
  CHECK_THAT(error_of_run("sinkless-orientation", graph + "2", 1), Contains("is a sink"));
  const std::string check = "--check sinkless --graph path:2";
  CHECK_THAT(complaint(check, "[0], [0]"), Contains("disagree"));
  CHECK_THAT(complaint(check, "[], []"), Contains("disagree"));
  CHECK_THAT(complaint(check, "[1], [0]"), Contains("no list of its ports"));
}

}  // namespace
}  // namespace locus::test
