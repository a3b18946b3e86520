// Files that would pass for a wrong list of edges.

#include "locus/models/formats/graph6.hpp"
#include "locus/models/graph/generators.hpp"
#include "models/formats/outline.hpp"
#include "support/files.hpp"

namespace locus::test {
namespace {

TEST_CASE("a row of an adjacency list is a vertex and its neighbours") {
  const std::string house = "0 1 2 3 4: 0-1 0-2 1-2 2-3 3-4";
  const std::string rows = "0 1 2\n1 2\n2 3\n3 4\n";
  check_read("g.adjlist", "# made by a script\n" + rows, house);
  check_read("g.adjlist", "0,1,2\n1,2,\n2,3,\n3,4,\n", house);
  check_read("g.txt", "#make.py\n# GMT Mon Jan  1 00:00:00 2024\n# \n" + rows + "4\n", house);
  check_read("g.txt", "0: 1 2\n1: 0 2\n2: 3\n3: 4\n4:\n", house);
  check_read("g.txt", "0: [1, 2]\n1: ['2']\n2: [3]\n3: [4]\n4: []\n", house);
  check_read("g.txt", "New York: Oslo, San Juan\nOslo: New York\n",
             "New York Oslo San Juan: New York-Oslo New York-San Juan");
  check_read("g.adjlist", "a b\nc\n", "a c b: a-b");

  check_rejected("g.txt", rows, 1, "--format adjlist");
  check_rejected("g.txt", "0 1 2 3\n1 0 2 4\n2 0 1 5\n3 0 4 5\n4 1 3 5\n5 2 3 4\n", 1,
                 "--format adjlist");
  CHECK(parse_graph(rows, "g.txt", {.format = "edgelist"}).edge_count() == 4);
  check_read("g.txt", "0 1 2\n1 2 3\n2 3 1\n3 0 2\n", "0 1 2 3: 0-1 0-3 1-2 2-3");
}

TEST_CASE("an adjacency matrix is read with or without its names") {
  const std::string square = "a b c d: a-b a-d b-c c-d";
  const std::string rows = "a,0,1,0,1\nb,1,0,1,0\nc,0,1,0,1\nd,1,0,1,0\n";
  for (const char* top : {",a,b,c,d\n", "name,a,b,c,d\n", "a,b,c,d\n", "A square\n,a,b,c,d\n"}) {
    check_read("g.csv", top + rows, square);
  }
  check_read("g.csv", "a,b,c,d\n0,1,0,1\n1,0,1,0\n0,1,0,1\n1,0,1,0\n", square);
  check_read("g.csv", ";a;b;c;d\nd;1;;2,5;\nb;1;;;\nc;;1;;\na;;;;\n", square);
  for (const char* text : {"0 1 1\n1 0 0\n1 0 0\n", "0 2.5 7\n2.5 0 0\n7 0 0\n",
                           "0,1,2\n0,1,1\n1,0,0\n1,0,0\n", ",0,1,2\n0,0,4,4\n1,4,0,0\n2,4,0,0\n"}) {
    check_read("g.txt", text, "0 1 2: 0-1 0-2");
  }
  CHECK(edge_values("g.txt", "0 2.5 7\n2.5 0 0\n7 0 0\n") == std::vector{2.5, 7.0});
  check_rejected("g.csv", ",a,b\na,0,x\nb,1,0\n", 2, "column 2 of the matrix has 'x'");
  check_rejected("g.csv", ",a,b\na,0,1\nb,1\n", 3, "the row has 1 entry");
  check_rejected("g.csv", ",a,b\na,0,1\nb,1,0\nTotal,1,1\n", 1,
                 "same names along the top and side");
  check_rejected("g.csv", "d,c,b,a,\n1,0,1,0,a\n0,1,0,1,b\n1,0,1,0,c\n0,1,0,1,d\n", 2,
                 "part of a matrix");
  check_rejected("g.matrix", "0 1 1\n1 0 0\n", 1, "not a square matrix");
  check_rejected("g.csv", ",x,y,z\n0,0,1,0\n1,1,1,0\n2,0,0,1\n3,1,0,1\n", 2, "part of a matrix");
}

TEST_CASE("a data frame's index is no end of an edge") {
  check_read("g.csv", "Our edges\n,0,1\n0,5,6\n1,6,7\n", "5 6 7: 5-6 6-7");
  check_read("g.csv", ",0.0,1.0\n0.0,5.0,6.0\n1.0,6.0,7.0\n", "5.0 6.0 7.0: 5.0-6.0 6.0-7.0");
  check_read("g.csv", ",0,1\n0,5,6\n1,6,7\n", "5 6 7: 5-6 6-7");
  check_read("g.csv", ",0,1,2\n0,5,6,1\n1,6,7,1\n2,7,8,3\n", "5 6 7 8: 5-6 6-7 7-8");
  check_read("g.csv", "\"\",\"V1\",\"V2\"\n\"1\",\"a\",\"b\"\n\"2\",\"b\",\"c\"\n",
             "a b c: a-b b-c");
}

TEST_CASE("graph6 holds one graph, or many for those who ask") {
  // The example of the format's description.
  for (const char* text : {"DQc\n", ">>graph6<<DQc"}) {
    for (const char* name : {"g.g6", "g.txt"}) check_read(name, text, "0 1 2 3 4: 0-2 0-4 1-3 3-4");
  }
  const Graph petersen = parse_graph("IheA@GUAo\n", "g.g6");
  CHECK(
      (petersen.vertex_count() == 10 && petersen.edge_count() == 15 && petersen.max_degree() == 3));
  CHECK(parse_graph("~?@?" + std::string(336, '~'), "g.g6").edges() ==
        generate_graph("complete:64").edges());
  check_rejected("g.g6", "IheA@GUA\n", 1, "cut off");
  check_rejected("g.txt", "BW\nBw\n", 2, "a second graph");
  check_read("g.txt", "A_ Bw\n", "A_ Bw: A_-Bw");

  std::string seen;
  const auto note = [&](const Graph& graph, std::string_view code) {
    seen += fmt::format("{}={} ", code, graph.edge_count());
    return code != "Bw";
  };
  for_each_graph6(">>graph6<<@\nBW\n\nBw\nunread\n", "all.g6", note);
  CHECK(seen == "@=0 BW=2 Bw=3 ");
  CHECK_THROWS_WITH(for_each_graph6("BW\nB\n", "bad.g6", note), Catch::Contains("bad.g6:2:"));
}

TEST_CASE("other formats are refused by name, whatever the file is called") {
  const auto [format, extension, text] = GENERATE(table<std::string, std::string, std::string>({
      {"GDF", "gdf", "nodedef> name VARCHAR,label VARCHAR\na,A\nb,B\nedgedef> node1,node2\na,b\n"},
      {"TGF", "tgf", "1 First\n2 Second\n3 Third\n#\n1 2\n2 3\n"},
      {"SIF", "sif", "a pp b\nb pp c\nc pd a\n"},
      {"SIF", "sif", "1\tpp\t2\n1\tpp\t3\n"},
      {"SIF", "sif", "ann knows bob\nbob likes cy\n"},
      {"LGL", "lgl", "# a\nb 1\nc 2\n# b\nc 3\n"},
      {"LGL", "lgl", "# 0\n1 0.5\n2 2\n"},
      {"LGL", "lgl", "# a\nb\nc\n"},
      {"Pajek", "net", "*Vertices 2\n*Edges\n1 2\n"},
      {"UCINET", "dl", "DL N=3\nFORMAT = EDGELIST1\nDATA:\n1 2\n"},
      {"LEDA", "gw", "LEDA.GRAPH\nvoid\nvoid\n2\n"},
      {"Mermaid", "mmd", "graph TD\nA[Start] --> B\n"},
      {"sparse6", "s6", ":Fa@x^\n"},
      {"multiline", "adjlist", "0 2\n1 {}\n2 {}\n1 0\n2 0\n"},
  }));
  CAPTURE(text);
  for (const std::string& name : {"g." + extension, std::string("g.txt")}) {
    CHECK_THAT(outline(name, text), Catch::StartsWith("2 ") && Catch::Contains(format));
  }
}

TEST_CASE("lists of edges that resemble those formats are still read") {
  const std::string path = "1 2 3: 1-2 2-3";
  check_read("g.txt", "# 1\n1 2\n# 2\n2 3\n", path);
  check_read("g.txt", "# first\n1 2\n# second\n2 3\n", path);
  check_read("g.txt", "Ferries:\n1 2 3\n2 3 1\n", path);
  check_read("g.txt", "1 2\n#\n2 3\n", path);
  check_read("g.txt", "1 2 cost: 5\n2 3 cost: 7\n", path);
  check_read("g.txt", "ann tea likes\nbob tea hates\n", "ann tea bob: ann-tea tea-bob");
  check_read("g.txt", "fe80:: fe81::\nfe81:: ::1\n", "fe80:: fe81:: ::1: fe80::-fe81:: fe81::-::1");
}

TEST_CASE("what other programs add to a format is understood") {
  check_read("g.json",
             R"({"nodes": [{"id": "NaN", "x": NaN}, {"id": "\"Infinity"}], "links":
                 [{"source": "NaN", "target": "\"Infinity", "a": Infinity, "b": -Infinity}]})",
             "NaN \"Infinity: NaN-\"Infinity");
  check_read("g.mtx", "%%MatrixMarket matrix coordinate unsigned-integer symmetric\n2 2 1\n2 1 1\n",
             "1 2: 1-2");
  check_read("g.col", "p edge 3 2\ne 1 2\ne 2 3\nd 2 L2\nv 1 0.5 0.5\nx A 3\n", "1 2 3: 1-2 2-3");
  check_read("g.txt", "Creator\t\"an editor\"\ngraph\n[\n\tnode [ id 0 ]\n]\n", "0:");
  CHECK(edge_values("g.edgelist",
                    "0 1 {'weight': np.float64(50.0)}\n1 2 {'a': ('weight', 1), 'b': \"x, "
                    "'weight': 9\", 'weight': 2}\n") == std::vector{50.0, 2.0});
}

}  // namespace
}  // namespace locus::test
