#include <catch2/catch.hpp>

#include "fixture.hpp"
#include "locus/models/base/error.hpp"

namespace locus::test {
namespace {

using Catch::Contains;

std::uint32_t rounds(const std::string& protocol, const std::string& graph, Ids ids = Ids::random) {
  const RunResult result = Exercise(graph, ids).run(protocol);
  REQUIRE(result.status == RunStatus::complete);
  return result.cost.rounds;
}

TEST_CASE("every built-in passes its checker, also on disconnected graphs") {
  const std::vector<std::string> sparse{"path:1",
                                        "path:2",
                                        "path:7",
                                        "cycle:3",
                                        "cycle:61",
                                        "star:9",
                                        "tree:n=40,arity=3",
                                        "gnp:n=5,p=0",
                                        "gnp:n=80,p=0.008"};
  const std::vector<std::string> dense{"complete:12",     "petersen",       "grid:6x7",
                                       "gnp:n=70,p=0.03", "gnp:n=40,p=0.3", "scale-free:n=90,m=2"};
  for (const std::string& protocol : classic_names()) {
    std::vector<std::string> graphs = sparse;
    if (protocol != "cole-vishkin") graphs.insert(graphs.end(), dense.begin(), dense.end());
    for (const std::string& graph : graphs) {
      for (const std::uint64_t seed : {0, 1, 2, 3}) {
        CAPTURE(protocol, graph, seed);
        const Exercise exercise(graph, seed == 0 ? Ids::sequential : Ids::random);
        const RunResult result = exercise.run(protocol, {.seed = seed, .max_rounds = 10'000});
        REQUIRE(result.error.empty());
        REQUIRE(exercise.complaint(checker_of(protocol), result.outputs, seed).empty());
      }
    }
  }
}

TEST_CASE("a built-in needs identifiers just if the catalog says so") {
  const Exercise anonymous("cycle:12", Ids::none);
  for (const std::string& protocol : classic_names()) {
    CAPTURE(protocol);
    if ((find_classic(Spec(protocol).name())->uses & Classic::ids) != 0) {
      CHECK_THROWS_WITH(anonymous.run(protocol), Contains("needs identifiers"));
    } else {
      CHECK(anonymous.complaint(checker_of(protocol), anonymous.run(protocol).outputs).empty());
    }
  }
}

TEST_CASE("a built-in refuses a graph that it is not for") {
  CHECK_THROWS_WITH(Exercise("petersen").run("cole-vishkin"), Contains("paths, cycles and trees"));
  CHECK_THROWS_AS(Exercise("grid:2x3").run("cole-vishkin"), InputError);
  CHECK_THROWS_AS(Exercise("complete:400").run("gather:radius=2"), Refusal);
}

TEST_CASE("breadth-first search takes as many rounds as the root's eccentricity") {
  CHECK(rounds("bfs", "path:50") == 49);
  CHECK(rounds("bfs", "torus:10x14") == 12);
  CHECK(rounds("flood", "hypercube:7") == 7);
  Exercise path("path:50");
  path.problem.roots = choose_roots(path.graph, 20);
  CHECK(path.run("bfs").cost.rounds == 29);
}

TEST_CASE("Cole-Vishkin takes log* n rounds, and six more") {
  // Each round takes k colours to 2⌈log₂ k⌉: 8 → 6, 16 → 8, 256 → 16 and 65536 → 32 → 10 → 8.
  CHECK(rounds("cole-vishkin", "cycle:8", Ids::sequential) == 1 + 6);
  CHECK(rounds("cole-vishkin", "cycle:16", Ids::sequential) == 2 + 6);
  CHECK(rounds("cole-vishkin", "cycle:256", Ids::sequential) == 3 + 6);
  CHECK(rounds("cole-vishkin", "cycle:65536", Ids::sequential) == 4 + 6);
}

TEST_CASE("the randomised algorithms take a logarithmic number of rounds") {
  for (const char* protocol : {"luby-mis", "random-coloring", "maximal-matching"}) {
    CAPTURE(protocol);
    const std::uint32_t small = rounds(protocol, "regular:n=16,d=6");
    const std::uint32_t large = rounds(protocol, "regular:n=16384,d=6");
    CHECK(small < large);
    CHECK(large <= (protocol == std::string("maximal-matching") ? 6 : 2) * 14);
  }
}

TEST_CASE("Linial's colouring takes few rounds where greedy colouring by identifier takes n") {
  CHECK(rounds("linial", "path:20000", Ids::sequential) <= 5 + 25);
}

}  // namespace
}  // namespace locus::test
