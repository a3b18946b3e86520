#include <catch2/catch.hpp>

#include "locus/harness/inputs/link_settings.hpp"
#include "locus/harness/options/link_options.hpp"
#include "locus/harness/options/units.hpp"
#include "locus/models/formats/graph_source.hpp"
#include "support/files.hpp"
#include "support/program.hpp"

namespace locus::test {
namespace {

using Catch::Contains;
using namespace std::chrono_literals;

/// Every arc's profile, in the order of their senders.
std::vector<LinkProfile> links_of(const std::string& name, const std::string& text,
                                  Settings settings) {
  NetworkOptions network;
  read_links(settings, parse_graph(text, name), true, network);
  settings.reject_unused();
  return network.arc_links;
}

std::string delays_of(const std::string& name, const std::string& text,
                      const Settings& settings = {{"link-delay", "t:ms"}}) {
  std::string delays;
  for (const LinkProfile& link : links_of(name, text, settings))
    delays += format_duration(link.delay) + ' ';
  return delays;
}

TEST_CASE("each direction of a link keeps its own delay") {
  CHECK(delays_of("g.csv", "source,target,t\na,b,10\nb,a,300\nb,c,7\n") == "10ms 300ms 7ms 7ms ");
  CHECK(delays_of("g.csv", "source,target,t\na,b,10\nb,a,2 s\nb,a,3sec\n") == "10ms 2s ");
  CHECK(delays_of("g.dot", "digraph { a -> b [t=10]; b -> a [t=\"2s\"] }") == "10ms 2s ");
  // In an undirected graph they are parallel edges, of which the fastest counts.
  CHECK(delays_of("g.dot", "graph { a -- b [t=10]; b -- a [t=\"2s\"] }") == "10ms 10ms ");
  CHECK(delays_of("g.json", R"({"directed": false, "edges": [{"source": 0, "target": 1, "t": 10},
    {"source": 1, "target": 0, "t": 30}]})") == "10ms 10ms ");
}

TEST_CASE("values may carry their units") {
  const Settings bare{{"link-delay", "t"}};
  CHECK(delays_of("g.edgelist", "a b {'t': '50 ms'}\n", bare) == "50ms 50ms ");
  CHECK(delays_of("g.csv", "here,there,t\na,b,50us\nb,c,1s\n", bare) == "50us 50us 1s 1s ");
  CHECK(delays_of("g.graphml", R"(<graphml><key id="t" for="edge"><default>5 ms</default></key>
    <graph><node id="a"/><node id="b"/><edge source="a" target="b"/></graph></graphml>)",
                  bare) == "5ms 5ms ");
  CHECK_THROWS_WITH(delays_of("g.csv", "source,target,t\na,b,5\n", bare), Contains("such as t:ms"));
}

TEST_CASE("an unreadable value names its cell, and only a missing one takes --delay") {
  const Settings filled{{"link-delay", "t:ms"}, {"delay", "5ms"}};
  const auto with_cell = [&](const std::string& cell) {
    return delays_of("g.csv", "source,target,t\na,a,junk\na,b,3\nb,c," + cell + "\n", filled);
  };
  for (const char* cell : {"", "NA", "nan"}) CHECK(with_cell(cell) == "3ms 3ms 5ms 5ms ");
  CHECK_THROWS_WITH(
      with_cell("\"1,200\""),
      Contains("line 4 of the graph, 't' of the edge from 'b' to 'c': '1,200' has a comma"));
  for (const char* cell : {"about 8", "8 km", "inf", "#REF!"}) {
    CHECK_THROWS_WITH(with_cell(cell), Contains("line 4") && Contains(cell));
  }
  for (const char* cell : {"-1", "0", "1e7", "1e300"}) {
    CHECK_THROWS_WITH(with_cell(cell), Contains("the edge from 'b' to 'c'"));
  }
}

TEST_CASE("loss and rate come from a graph such as Shadow's") {
  const std::string text = R"(graph [ directed 1
    node [ id 0 host_bandwidth_up "10 Mbit" host_bandwidth_down "1 Gbit" ]
    node [ id 1 host_bandwidth_up "2 Mbit" host_bandwidth_down "3 Mbit" ]
    edge [ source 0 target 0 latency "1 ms" ]
    edge [ source 0 target 1 latency "50 ms" packet_loss 0.0 ]
    edge [ source 1 target 0 latency "50 ms" packet_loss 0.25 ] ])";
  const auto links =
      links_of("g.gml", text,
               {{"link-loss", "packet_loss"}, {"link-rate", "host_bandwidth_up"}, {"burst", "2"}});
  CHECK((links[0].loss == 0 && links[1].loss == 0.25 && links[0].rate == 1e7 &&
         links[1].rate == 2e6));
  CHECK(links_of("g.gml", text, {{"link-rate", "host_bandwidth_down"}})[0].rate == 3e6);
  CHECK(links_of("g.gml", text, {{"link-loss", "packet_loss:%"}})[1].loss == 0.0025);
  CHECK_THROWS_WITH(links_of("g.txt", "a b 5\n", {{"link-loss", "weight"}}), Contains("over 100%"));

  const ScratchFolder folder;
  const std::string run =
      "run --seed 1 --graph " + folder.write("g.gml", text) + " --link-delay latency --protocol ";
  CHECK(locus_json(run + "flood")["virtual_ms"] == 50);
  CHECK(locus_json(run + "mix --iterations 100 --link-loss packet_loss")["messages"]["dropped"] >
        0);
}

TEST_CASE("rates and times are read as people write them") {
  for (const char* rate : {"10Mbps", "10Mbit/s", "10 Mbit", "10Mb/s", "10000Kbps", "10 Mbits"}) {
    CHECK(parse_rate(rate) == 1e7);
  }
  for (const char* rate : {"10mbps", "10kbps", "10MBps", "10MB/s"}) {
    CHECK_THROWS_WITH(parse_rate(rate), Contains("ambiguous") && Contains("tc"));
  }
  for (const char* time : {"10msec", "10 msecs", "0.01 seconds", "10000\u03bcs"}) {
    CHECK(parse_duration(time) == 10ms);
  }
  CHECK_THROWS_WITH(parse_duration("10m"), Contains("unknown unit"));
}

TEST_CASE("every link option reads back what it writes, and has a field of its own") {
  LinkProfile link;
  for (const LinkOption& option : link_options()) {
    CAPTURE(option.name);
    CHECK(option.field.get(link) == 0);
    option.field.set(link, option.parse(option.format(1)));
    CHECK(option.field.get(link) == 1);
  }
}

TEST_CASE("wide jitter keeps the mean delay, except in a scenario of version 1") {
  // A flood along a path takes the sum of its delays.
  const ScratchFolder folder;
  const std::string options =
      "graph = 'path:20001'\nprotocol = 'async-bfs'\nseed = 1\ndelay = '1ms'\njitter = '5ms'\n";
  const auto virtual_ms = [&](const std::string& version) {
    return locus_json("run --max-rounds 100000 --scenario " +
                      folder.write("s.toml", version + options))["virtual_ms"]
        .get<double>();
  };
  CHECK(virtual_ms("") == Approx(20'000).epsilon(0.03));
  CHECK(virtual_ms("version = 2\n") == virtual_ms(""));
  // What release 0.1.0 gave.
  CHECK(virtual_ms("version = 1\n") == 36852.602535);
  CHECK_THAT(shell("locus run --graph path:2 --protocol flood --delay 1us --jitter 1s").err,
             Contains("over 10,000 times"));
}

TEST_CASE("a label works wherever a vertex is named") {
  const ScratchFolder folder;
  const std::string graph = " --graph " + folder.write("g.gml", R"(graph [
    node [ id 0 label "Oslo" ] node [ id 1 label "Bergen" ] node [ id 2 label "X" ] node [ id 3 label "X" ]
    edge [ source 0 target 1 ] edge [ source 1 target 2 ] edge [ source 2 target 3 ] ])");
  const std::string run = "run --protocol flood --seed 1" + graph;
  CHECK(locus_json(run + " --root Bergen")["rounds"] == locus_json(run + " --root 1")["rounds"]);
  CHECK(locus_json(run + " --root Bergen")["rounds"] != locus_json(run + " --root Oslo")["rounds"]);
  CHECK_THAT(shell("locus " + run + " --root X").err, Contains("--root: 'X' could mean"));
  const std::string link =
      folder.write("s.toml", "[[link]]\nfrom = 'Oslo'\nto = 'Bergen'\ndelay = '1s'\n");
  CHECK(locus_json(run + " --scenario " + link)["virtual_ms"] > 1000);
  CHECK(locus_json("count --model independent-set --pin Bergen=1" + graph)["count"] == "2");
  const std::string lists = "locus count" + graph + " --model list-coloring:lists=";
  CHECK(shell(lists + folder.write("l.txt", "Oslo 0\nBergen 1\n2 0\n3 1\n")).status == 0);
  CHECK_THAT(shell(lists + folder.write("l.txt", "Oslo 0\nX 1\n")).err,
             Contains("l.txt:2: 'X' could mean"));
}

TEST_CASE("an input that could be for two vertices is refused") {
  const ScratchFolder folder;
  const std::string run = "run --protocol flood --graph " + folder.write("g.txt", "a=1 a\n");
  CHECK_THAT(shell("locus " + run + " --input a=1=2").err, Contains("could be for vertex"));
  const auto result = locus_json(run + " --root a --input a=7");
  CHECK(result["names"].dump() == R"(["a=1","a"])");
  CHECK(result["outputs"].dump() == "[[7,7]]");
}

TEST_CASE("a caption names a vertex only where it cannot be taken for an id") {
  const ScratchFolder folder;
  const auto from = [&](const std::string& root, const std::string& file, const std::string& text) {
    return "run --protocol bfs --root " + root + " --graph " + folder.write(file, text);
  };
  const auto distances = [&](const auto&... words) {
    return locus_json(from(words...))["outputs"][0].dump();
  };
  const std::string numbered = R"({"nodes": [{"id": 0, "name": "Oslo"}, {"id": 1, "name": "Bergen"},
    {"id": 2, "name": "0"}], "links": [[0, 1], [1, 2]]})";
  CHECK(distances("Bergen", "g.json", numbered) == "[1,0,1]");
  CHECK(distances("0", "g.json", numbered) == "[0,1,2]");
  const std::string dot = R"(graph { node [label="\N"]; 0 -- 1 -- 2; 2 [label="Bergen"] })";
  CHECK(distances("Bergen", "g.dot", dot) == "[2,1,0]");

  CHECK(distances("Bergen", "g.dot", R"(graph { a -- b; b [label="Bergen"] })") == "[1,0]");

  const std::string named = R"(graph { a [label="b"]; b [label="Bergen"]; a -- b })";
  CHECK(distances("b", "g.dot", named) == "[1,0]");
  CHECK(shell("locus " + from("Bergen", "g.dot", named)).status == 2);
}

}  // namespace
}  // namespace locus::test
