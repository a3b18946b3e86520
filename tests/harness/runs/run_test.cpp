#include <catch2/catch.hpp>

#include "locus/harness/inputs/vertex_inputs.hpp"
#include "locus/models/base/error.hpp"
#include "support/files.hpp"
#include "support/program.hpp"

namespace locus::test {
namespace {

using Catch::Contains;
using nlohmann::json;
using Texts = std::vector<std::string>;

/// The message of a run that must end with this status.
std::string error_of(const std::string& arguments, int status = 2) {
  const json result = locus_json("run " + arguments);
  CAPTURE(arguments);
  CHECK(result["exit"] == status);
  return result.value("error", "");
}

TEST_CASE("run checks a built-in's output, and replays from its seed") {
  const std::string command = "run --graph torus:5x5 --protocol luby-mis --samples 3";
  const json first = locus_json(command);
  CHECK(first["exit"] == 0);
  CHECK(first["status"] == "complete");
  CHECK(first["valid"] == true);
  CHECK(first["outputs"].size() == 3);
  CHECK(locus_json(command + " --seed " + first["seed"].dump())["outputs"] == first["outputs"]);
}

TEST_CASE("another checker can be named, or none") {
  const std::string command = "run --graph cycle:5 --protocol cole-vishkin --check ";
  const json wrong = locus_json(command + "coloring:q=2");
  CHECK(wrong["exit"] == 1);
  CHECK(wrong["valid"] == false);
  CHECK_THAT(wrong["error"], Contains("not an integer from 0 to 1"));
  CHECK(locus_json(command + "none")["valid"].is_null());
}

TEST_CASE("the list describes every built-in") {
  const json list = locus_json("run --list");
  for (const char* name : {"flood", "echo", "bfs", "leader", "gather", "cole-vishkin", "linial",
                           "random-coloring", "luby-mis", "maximal-matching", "mst", "async-bfs"}) {
    CHECK(list["protocols"].contains(name));
  }
}

TEST_CASE("roots, inputs, weights and identifiers reach the vertices") {
  const ScratchFolder folder;
  const std::string inputs = folder.write("inputs.csv", "vertex,input\n2,77\n");
  CHECK(locus_json("run --graph path:3 --protocol flood --root 2 --inputs " + inputs)["outputs"] ==
        json::parse("[[77,77,77]]"));
  const std::string graph = folder.write("roads.csv", "source,target,km\na,b,5\nb,c,1\na,c,2\n");
  CHECK(locus_json("run --protocol mst --weight km --graph " + graph)["outputs"] ==
        json::parse("[[[1],[1],[0,1]]]"));
  CHECK_THAT(error_of("--protocol mst --weight miles --graph " + graph), Contains("random, km"));
  CHECK(locus_json("run --graph grid:5x5 --protocol mst --weight random")["valid"] == true);
  CHECK(locus_json("run --graph path:3 --protocol leader --ids sequential")["outputs"] ==
        json::parse("[[0,0,1]]"));
}

TEST_CASE("a request that makes no sense is refused by name") {
  const std::string cycle = "--graph cycle:5 --protocol ";
  CHECK_THAT(error_of(cycle + "luby-miss"), Contains("did you mean") && Contains("luby-mis"));
  CHECK_THAT(error_of(cycle + "leader --ids none"), Contains("needs identifiers"));
  CHECK_THAT(error_of(cycle + "bfs --weight random"), Contains("--weight has no effect on bfs"));
  CHECK_THAT(error_of(cycle + "bfs --audit"), Contains("--audit has no effect"));
  CHECK_THAT(error_of(cycle + "bfs --timeout 1s"), Contains("--timeout has no effect"));
  CHECK_THAT(error_of(cycle + "bfs --root 9"), Contains("no vertex"));
  CHECK_THAT(error_of(cycle + "async-bfs --engine lockstep"), Contains("round-style"));
  CHECK_THAT(error_of(cycle + "absent.py"), Contains("cannot read"));
  CHECK_THAT(error_of("--graph petersen --protocol cole-vishkin"), Contains("cycles and trees"));
}

TEST_CASE("a scenario cannot name code") {
  const ScratchFolder folder;
  const std::string mark = folder.path("ran");
  const std::string code = folder.write("mark.py", "open('" + mark + "', 'w')\n");
  for (const std::string& line :
       {"protocol = 'exec:touch " + mark + "'", "protocol = ' " + code + " '",
        "protocol = 'bfs'\ncheck = '" + code + "'"}) {
    const std::string scenario = folder.write("run.toml", "graph = 'path:2'\n" + line + '\n');
    CHECK_THAT(error_of("--scenario " + scenario), Contains("only the command line"));
  }
  CHECK(!std::filesystem::exists(mark));
}

TEST_CASE("a wave over a long path is not left to one actor for each vertex") {
  CHECK(locus_json("run --graph path:20 --protocol bfs")["engine"] == "actors");
  CHECK(locus_json("run --graph path:2500 --protocol bfs")["engine"] == "lockstep");
}

Texts inputs_in(const std::string& text) {
  const ScratchFolder folder;
  const Graph graph(3, {{0, 1}, {1, 2}}, {.names = {"a", "b", "c"}});
  return read_inputs(folder.write("inputs.csv", text), {}, graph);
}

TEST_CASE("inputs read the same however the table was typed or saved") {
  for (const char* text :
       {"a,1\nb,two words\nc,3\n", "c 3\nb two words\na 1\n", "a\t1\nb\ttwo words\nc\t3",
        "\xef\xbb\xbfVertex;Input\r\na;1\r\n\r\nb;\"two words\"\r\nc;3;;\r\n",
        "My inputs\ntown,load\n# a comment\na, 1\nb, two words\nc, 3\n", "1\n\"two words\"\n3\n",
        "a,b,c\n1,two words,3\n", "load,vertex\n1,a\ntwo words,b\n3,c\n",
        "id,vertex,input\n7,a,1\n8,b,two words\n9,c,3\n"}) {
    CAPTURE(text);
    CHECK(inputs_in(text) == Texts{"1", "two words", "3"});
  }
  CHECK(inputs_in("node,value\nb,2\n") == Texts{"", "2", ""});
}

TEST_CASE("a doubtful table of inputs is refused, with its line") {
  CHECK_THROWS_WITH(inputs_in("a,1\nd,2\n"), Contains(":2: the graph has no vertex"));
  CHECK_THROWS_WITH(inputs_in("A,1\nb,2\nc,3\n"), Contains(":1: the graph has no vertex"));
  CHECK_THROWS_WITH(inputs_in("a,1\nb,2\na,3\n"), Contains("another input on line 1"));
  CHECK_THROWS_WITH(inputs_in("vertex,input\nA,1\nb,2\n"), Contains(":2: the graph has no vertex"));
  CHECK_THROWS_WITH(inputs_in("vertex,x,y\na,1,2\n"), Contains("must be called input"));
  CHECK_THROWS_WITH(inputs_in("a,1,5\n"), Contains("in quotes"));
  CHECK_THROWS_WITH(inputs_in("1\n2\n"), Contains("2 inputs for 3 vertices"));
  CHECK_THROWS_WITH(inputs_in("a,b,c\n1,2,3\n4,5,6\n"), Contains("one row"));
  CHECK_THROWS_AS(inputs_in("\n"), InputError);
}

TEST_CASE("the Python starter works as it says, and replaces no file") {
  const ScratchFolder folder;
  const std::string there = "cd " + folder.path() + " && ";
  const json made = json::parse(shell(there + "locus new mine --json").out);
  CHECK_THAT(shell(there + made["next"][0].get<std::string>()).out, Contains("valid (flood)"));
  folder.write("mine.py", "my work");
  CHECK_THAT(shell(there + "locus new mine.py").err, Contains("already exists"));
  CHECK(contents_of(folder.path("mine.py")) == "my work");
  CHECK(shell(there + "locus new 'a b'").status == 2);
}

}  // namespace
}  // namespace locus::test
