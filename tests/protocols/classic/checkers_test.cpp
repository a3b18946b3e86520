#include <catch2/catch.hpp>

#include "fixture.hpp"
#include "locus/models/base/error.hpp"

namespace locus::test {
namespace {

using Catch::Contains;

/// Outputs from their JSON texts, separated by spaces.
std::vector<Output> outputs(const std::string& words) {
  std::vector<Output> result;
  std::istringstream stream(words);
  for (std::string word; stream >> word;) {
    if (word == "null") {
      result.emplace_back();
    } else if (word.find_first_not_of("-0123456789") == std::string::npos) {
      result.emplace_back(std::stoll(word));
    } else {
      result.emplace_back(word);
    }
  }
  return result;
}

/// The complaint, or nothing.
std::string verdict(const Exercise& exercise, const char* checker, const char* words,
                    const std::vector<Standing>& standings,
                    const std::vector<PortTable>* ports = nullptr) {
  RunSetup run{&exercise.problem, 0, 0, 0, exercise.graph.vertex_count()};
  run.ports = ports;
  const std::vector<Output> given = outputs(words);
  return make_checker(checker)->inspect()->check({run, given, standings}).value_or("");
}

struct Case {
  const char* checker;
  const char* right;
  const char* wrong;
  const char* complaint;
};

TEST_CASE("each checker accepts a right output, and says what is wrong with another") {
  // On the cycle 0-1-2-3, where only the edge from 2 to 3 is heavy.
  const std::vector<Case> cases{
      {"coloring", "0 1 0 2", "0 1 1 2", "so did its neighbour 2"},
      {"coloring:q=2", "0 1 0 1", "0 1 0 2", "from 0 to 1"},
      {"coloring", "0 1 0 1", "0 1 null 1", "vertex 2 has no output"},
      {"mis", "1 0 1 0", "1 1 0 0", "both are in the set"},
      {"mis", "0 1 0 1", "1 0 0 0", "neither vertex 2 nor"},
      {"independent-set", "1 0 0 0", "1 0 2 0", "from 0 to 1"},
      {"dominating-set", "1 1 0 0", "0 1 0 0", "neither vertex 3 nor"},
      {"vertex-cover", "1 0 1 0", "1 1 0 0", "neither is in the set"},
      {"matching", "0 0 -1 -1", "0 1 0 -1", "did not choose it"},
      {"matching", "-1 -1 -1 -1", "2 -1 -1 -1", "from -1 to 1"},
      {"maximal-matching", "0 0 1 1", "0 0 -1 -1", "both are unmatched"},
      {"leader", "0 0 1 0", "1 0 1 0", "has 2 leaders, vertices 0 and 2"},
      {"leader", "1 0 0 0", "0 0 0 0", "has 0 leaders"},
      {"flood", "7 7 7 7", "7 7 8 7", "differs from the output of its root"},
      {"flood", "\"a\" \"a\" \"a\" \"a\"", "null null null null", "no output"},
      {"size", "4 4 4 4", "4 4 3 4", "component is 4"},
      {"bfs", "0 1 2 1", "0 1 2 3", "from the root is 1"},
      {"gather:radius=1", "[[0,1],[3,0]] [[1,2],[0,1]] [[1,2],[2,3]] [[0,3],[2,3]]",
       "[[0,1],[1,2]] [[1,2],[0,1]] [[1,2],[2,3]] [[0,3],[2,3]]", "not the 2 edges"},
      {"spanning-tree", "[0] [0,1] [0,1] [1]", "[0,1] [0,1] [0,1] [0,1]", "closes a cycle"},
      {"spanning-tree", "[0] [0,1] [0,1] [1]", "[0] [0] [1] [1]", "joins two trees"},
      {"spanning-tree", "[0] [0,1] [0,1] [1]", "[0] [0,1] [0,1] []", "does not list it"},
      {"spanning-tree", "[0] [0,1] [0,1] [1]", "[0] [0,2] [0,1] [1]", "has no port 2"},
      {"mst", "[0,1] [0,1] [0] [0]", "[0] [0,1] [0,1] [1]", "could replace a heavier one"},
      {"mst", "[0,1] [0,1] [0] [0]", "[0,1] [0,1] [0.5] [0]", "not a list of whole numbers"},
      {"mix", "5 6 11 12", "5 6 11 13", "value is 12"},
  };
  Exercise cycle("cycle:4", Ids::sequential);
  cycle.problem.weights = {1, 1, 1, 2};
  cycle.problem.iterations = 1;
  for (const Case& one : cases) {
    CAPTURE(one.checker, one.wrong);
    CHECK(cycle.complaint(one.checker, outputs(one.right)).empty());
    CHECK_THAT(cycle.complaint(one.checker, outputs(one.wrong)), Contains(one.complaint));
  }
  for (const CheckerInfo& info : checker_list()) {
    const std::string_view name = info.usage.substr(0, info.usage.find_first_of(":["));
    // It judges operations, and not outputs.
    if (name == "linearizable") continue;
    CAPTURE(name);
    CHECK(std::ranges::any_of(cases,
                              [&](const Case& one) { return Spec(one.checker).name() == name; }));
  }
}

TEST_CASE("checkers judge the correct vertices alone") {
  // Vertex 2 of the cycle 0-1-2-3 has failed, which leaves the path 1-0-3.
  const std::vector<Case> cases{
      {"coloring", "0 1 1 1", "0 0 null 1", "so did its neighbour 1"},
      {"mis", "0 1 1 1", "0 0 1 1", "neither vertex 1 nor"},
      {"vertex-cover", "1 0 null 0", "0 1 1 0", "neither is in the set"},
      {"maximal-matching", "0 0 null -1", "1 1 0 0", "leads to the faulty vertex 2"},
      {"leader", "1 0 1 0", "0 0 1 0", "has 0 leaders"},
      {"flood", "7 7 8 7", "7 7 7 null", "vertex 3 has no output"},
      {"size", "3 3 null 3", "4 4 4 4", "component is 3"},
      {"bfs", "0 1 null 1", "0 1 2 3", "from the root is 1"},
      {"gather:radius=1", "[[0,1],[0,3]] [[0,1]] null [[0,3]]",
       "[[0,1],[0,3]] [[0,1],[1,2]] null [[0,3]]", "not the 1 edge"},
      {"mst", "[0,1] [0] null [0]", "[0] [0] null []", "joins two trees"},
  };
  const Standing failed = GENERATE(Standing{.stopped = true}, Standing{.down = true},
                                   Standing{.byzantine = true}, Standing{.absent = true});
  const Exercise cycle("cycle:4", Ids::sequential);
  const std::vector<Standing> standings{{}, {}, failed, {}};
  for (const Case& one : cases) {
    CAPTURE(one.checker);
    CHECK(verdict(cycle, one.checker, one.right, standings).empty());
    CHECK_FALSE(verdict(cycle, one.checker, one.right, {}).empty());
    CHECK_THAT(verdict(cycle, one.checker, one.wrong, standings), Contains(one.complaint));
  }
}

TEST_CASE("those that have lost their root have no distance, and must agree on the flood") {
  const Exercise path("path:3");
  const std::vector<Standing> standings{{.stopped = true}, {}, {}};
  CHECK(verdict(path, "bfs", "null null -1", standings).empty());
  CHECK_THAT(verdict(path, "bfs", "null 1 2", standings), Contains("cut off"));
  CHECK(verdict(path, "flood", "null 7 7", standings).empty());
  CHECK_THAT(verdict(path, "flood", "null 7 8", standings), Contains("differs"));
}

TEST_CASE("checkers judge the links that are up, by the ports that the vertices know") {
  // The triangle's edge 0-1 is down, and vertex 2 met vertex 1 before vertex 0.
  Exercise triangle("complete:3");
  triangle.problem.weights = {0, 5, 7};
  const auto end = [&](Vertex from, Vertex to) {
    return PortEnd{triangle.graph.find_arc(from, to).value(), from + to != 1};
  };
  const std::vector<PortTable> ports{
      {end(0, 1), end(0, 2)}, {end(1, 0), end(1, 2)}, {end(2, 1), end(2, 0)}};
  const std::vector<Case> cases{
      {"coloring", "0 0 1", "0 1 1", "so did its neighbour 2"},
      {"bfs", "0 2 1", "0 1 1", "from the root is 2"},
      {"matching", "1 -1 1", "1 -1 0", "did not choose it"},
      {"matching", "-1 1 0", "0 0 -1", "port 0 is down"},
      {"mst", "[1] [1] [0,1]", "[0,1] [0] [1]", "port 0 is down"},
  };
  for (const Case& one : cases) {
    CAPTURE(one.checker);
    CHECK(verdict(triangle, one.checker, one.right, {}, &ports).empty());
    CHECK_THAT(verdict(triangle, one.checker, one.wrong, {}, &ports), Contains(one.complaint));
  }
}

TEST_CASE("a checker that does not exist is refused, with a suggestion") {
  CHECK_THROWS_WITH(make_checker("colouring"), Contains("coloring"));
  CHECK_THROWS_AS(make_checker("coloring:q=0"), InputError);
  CHECK_THROWS_AS(make_checker("mis:q=3"), InputError);
}

}  // namespace
}  // namespace locus::test
