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
      {"leader", "0 0 1 0", "1 0 1 0", "has 2 leaders"},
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
    CAPTURE(name);
    CHECK(std::ranges::any_of(cases,
                              [&](const Case& one) { return Spec(one.checker).name() == name; }));
  }
}

TEST_CASE("a checker that does not exist is refused, with a suggestion") {
  CHECK_THROWS_WITH(make_checker("colouring"), Contains("coloring"));
  CHECK_THROWS_AS(make_checker("coloring:q=0"), InputError);
  CHECK_THROWS_AS(make_checker("mis:q=3"), InputError);
}

}  // namespace
}  // namespace locus::test
