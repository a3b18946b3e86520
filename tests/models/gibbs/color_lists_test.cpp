#include "locus/models/gibbs/color_lists.hpp"

#include <catch2/catch.hpp>

using namespace locus;
using Catch::Contains;

namespace {

std::vector<std::vector<Value>> lists_in(const std::string& text) {
  return parse_color_lists(text, "lists", Graph(2, {{0, 1}}, {.names = {"a", "7"}}));
}

}  // namespace

TEST_CASE("lists are read however they were typed or saved") {
  const std::string text =
      GENERATE("a 0 2 5\n7 1\n", "# colours\n7\t1\n\na\t5\t2\t0", "a: 0, 2, 5\n7: 1\n",
               "a: 0 2 5 2\n7: 1\n", "a: [0, 2, 5]\n7: [1]\n",
               "Radio plan\nvertex;colours\na;0,2,5\n7;1\n", "name,list\na,\"0, 2, 5\"\n7,1\n",
               "node,x,y,z\na,0,2.0,5.0\n7,1,,\n", "vertex,colour\na,0\n7,1\na,2\na,5\n",
               "colours,Vertex\n0 2 5,a\n1,7\n", ",vertex,colours\n0,a,0 2 5\n1,7,1\n");
  CAPTURE(text);
  CHECK(lists_in(text) == std::vector<std::vector<Value>>{{0, 2, 5}, {1}});
}

TEST_CASE("a doubtful list is refused with its line and cause") {
  CHECK_THROWS_WITH(lists_in("a 0 1\n"), Contains("'7' has no list"));
  CHECK_THROWS_WITH(lists_in("a 0 1\n7\n"), Contains("lists:2: vertex '7' has no colours"));
  CHECK_THROWS_WITH(lists_in("a 0\n7 1\nb 1\n"), Contains("lists:3: the graph has no vertex"));
  CHECK_THROWS_WITH(lists_in("8 0\na 0\n7 1\n"), Contains("lists:1: the graph has no vertex"));
  CHECK_THROWS_WITH(lists_in("a red\n7 1\n"), Contains("not 'red'"));
  CHECK_THROWS_WITH(lists_in("a -1\n7 1\n"), Contains("not '-1'"));
  CHECK_THROWS_WITH(lists_in("a;1,0;2,0\n7;1\n"), Contains("not '1,0'"));
  CHECK_THROWS_WITH(lists_in("a 0 1\n7 1\na 2 3\n"), Contains("two rows"));
}
