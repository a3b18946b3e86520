#include "locus/harness/inputs/contacts.hpp"

#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "locus/models/base/text.hpp"
#include "locus/models/formats/graph_source.hpp"
#include "support/files.hpp"
#include "support/program.hpp"

namespace locus::test {
namespace {

using Catch::Contains;

Settings settings_for(const std::string& text) {
  Settings settings{{"changes", "c.txt"}};
  settings.environment.input = InputSource::only({{"c.txt", text}});
  return settings;
}

/// As in "a-b +10 -90; b-c +20", in seconds.
std::string links_in(Settings settings, const Graph* given = nullptr) {
  const ChangeFile& file = read_change_file(settings, given);
  const Graph graph = given != nullptr ? *given : graph_of_contacts(file);
  std::string text;
  std::string previous;
  for (const Change& change : changes_of_contacts(file, graph, false)) {
    const auto [u, v] = std::minmax(change.vertex, change.others[0]);
    const std::string edge = graph.name(u) + '-' + graph.name(v);
    if (std::exchange(previous, edge) != edge) text += (text.empty() ? "" : "; ") + edge;
    text += fmt::format(" {}{}", change.kind == Change::Kind::add_edge ? '+' : '-',
                        static_cast<double>(change.at) / 1e9);
  }
  return text;
}

std::string links(const std::string& text) {
  return links_in(settings_for(text));
}

std::string notes(const std::string& text) {
  Settings settings = settings_for(text);
  return join(read_change_file(settings, nullptr).notes, "\n");
}

TEST_CASE("the same contacts are found in every layout") {
  const char* text = GENERATE(
      "0 1 2\n20 3 4\n40 2 3\n60 1 3\n",
      "1500000000 1 2\n1500000020 3 4\n1500000040 2 3\n1500000060 1 3\n",
      "1,2,5,1500000000\n3,4,-1,1500000020\n2,3,9,1500000040\n1,3,2,1500000060\n",
      "1,2,50,1500000000\n1,3,2,1500000060\n2,3,9,1500000040\n3,4,1,1500000020\n",
      "1 2 1500000000\n1 3 1500000060\n2 3 1500000040\n3 4 1500000020\n",
      "1 2 0\n3 4 20\n2 3 40\n1 3 60\n", "# src dst time\n1 2 0\n1 3 60\n2 3 40\n3 4 20\n",
      "# Contacts from 1 to 4 at any time\n0 1 2\n20 3 4\n40 2 3\n60 1 3\n",
      "# A survey\n# FromNodeId\tToNodeId\tUNIXTS\n1\t2\t0\n1\t3\t60\n2\t3\t40\n3\t4\t20\n",
      "% Columns: u, v, weight, t\n1 2 7 0\n1 3 8 60\n2 3 9 40\n3 4 9 20\n",
      "% sym positive\n% 4 4 4\n1 2 1 0\n1 3 2 60\n2 3 3 40\n3 4 4 20\n",
      "sender,receiver,timestamp\n1,2,1700000000000\n3,4,1700000020000\n2,3,1700000040000\n1,3,"
      "1700000060000\n",
      "1 2 1700000000000000\n3 4 1700000020000000\n2 3 1700000040000000\n1 3 1700000060000000\n",
      "Time (ms);Person 1;Person 2\n0;1;2\n20000;3;4\nTime (ms);Person 1;Person "
      "2\n40000;2;3\n60000;1;3\n",
      "Contacts at school from May to June\nt i j\n0 1 2\n20 3 4\n40 2 3\n60 1 3\n",
      "2023-12-31 23:59:40 1 2\n2024-01-01 00:00:00 3 4\n2024-01-01 00:00:20 2 3\n2024-01-01 "
      "00:00:40 1 3\n",
      "1,2,2024-03-01T00:59:40+01:00\n3,4,2024-03-01T00:00Z\n2,3,2024-02-29T19:00:20-0500\n1,3,"
      "2024-03-01 00:00:40 UTC\n",
      "date,time,from,to\n1/31/2024,11:59:40 PM,1,2\n2/1/2024,12:00 "
      "AM,3,4\n2/1/2024,0:00:20,2,3\n2/1/2024,0:00:40,1,3\n",
      "from;to;date\n1;2;31.01.2024 23:59:40\n3;4;1 Feb 2024\n2;3;February 1, 2024 "
      "0:00:20\n1;3;01.02.2024 00:00:40\n",
      "time,from,to,state\n0:00:00,1,2,Ohio\n0:00:20,3,4,Utah\n40s,2,3,Iowa\n1min,1,3,Ohio\n");
  CAPTURE(text);
  CHECK(links(text) == "1-2 +0 -20; 1-3 +60 -80; 2-3 +40 -60; 3-4 +20 -40");
}

TEST_CASE("states, durations and ends say how long a link is up") {
  const char* text = GENERATE(
      "time,from,to,state\n10,1,2,up\n20,2,3,up\n90,2,1,down\n100,2,3,down\n",
      "time,from,to,kind\n5,1,2,OFF\n10,1,2,ON\n20,2,3,ON\n30,1,2,ON\n90,1,2,OFF\n100,2,3,OFF\n",
      "time,from,to,state\n90,1,2,0\n10,1,2,1\n20,2,3,1\n100,2,3,0\n",
      "10 1 2 up\n20 2 3 up\n90 1 2 down\n100 2 3 down\n",
      "1 2 + 10\n2 3 + 20\n1 2 - 90\n2 3 - 100\n",
      "5 C M1 1 3 100\n10 CONN 1 2 up\n20.0 CONN 2 3 up\n90 CONN 2 1 down\n100 CONN 2 3 down\n",
      "10 CONN 1 2 up a\n20 CONN 2 3 up\n30 CONN 1 2 up b\n40 CONN 1 2 down a\n90 CONN 1 2 down "
      "b\n100 CONN 2 3 down\n",
      "% asym dynamic\n1 2 +1 10\n2 3 +1 20\n2 1 +1 30\n1 2 -1 40\n2 1 -1 90\n2 3 -1 100\n",
      "time,from,to,duration\n10,1,2,80\n20,2,3,80\n30,1,2,5\n",
      "time,from,to,Duration [ms]\n10,1,2,80000\n20,2,3,80s\n",
      "u,v,start,end\n1,2,10,50\n2,1,50,90\n2,3,20,100\n",
      "onset,terminus,tail,head\n10,90,1,2\n20,100,2,3\n",
      "# node1 node2 start_time end_time\n1 2 10 90\n2 3 20 100\n");
  CAPTURE(text);
  CHECK(links(text) == "1-2 +10 -90; 2-3 +20 -100");
}

TEST_CASE("a contact without a length lasts a tick, and one without an end for good") {
  CHECK(links("u v start end\na b 10 10\nb c 12 20\n") == "a-b +10 -12; b-c +12 -20");
  CHECK(links("time start end\n10 a b\n12 b c\n") == "a-b +10 -12; b-c +12 -14");
  CHECK(links("10 CONN a b up\n") == "a-b +10");
  CHECK(links("a b 1700000000.1\nb c 1700000000.3\n") == "a-b +0 -0.2; b-c +0.2 -0.4");
  const Graph graph = parse_graph("a b\nb c\n", "g.txt");
  CHECK(links_in(settings_for("10 a b down\n20 a b up\n"), &graph) == "a-b -0 +0 -10 +20");
}

TEST_CASE("a list with the time first keeps that reading") {
  CHECK(links("1 0 1\n2 1 2\n3 2 3\n") == "0-1 +1 -2; 1-2 +2 -3; 2-3 +3 -4");
  CHECK(links("1 0 1 5\n2 1 2 7\n") == "0-1 +1 -2; 1-2 +2 -3");
  CHECK(links("1 7 hub 5\n2 8 hub 6\n") == "7-hub +1 -2; 8-hub +2 -3");
  CHECK(links("900 2 3\n800 1 2\n") == "1-2 +800 -900; 2-3 +900 -1000");
  CHECK(links("1 15551230001 15551230002\n") == "15551230001-15551230002 +1 -2");
  CHECK_THAT(notes("time,from,to\n45322.5,a,b\n"), Contains("time_days"));
  CHECK(links("time_days,from,to\n45322.5,a,b\n45323,b,c\n") == "a-b +0 -43200; b-c +43200 -86400");
  CHECK_THAT(notes("1 0 1 5\n2 1 2 7\n"), Contains("`time from to other`"));
}

TEST_CASE("long lists tell their columns apart, or are refused") {
  const auto list = [](const auto& row) {
    std::string text;
    for (int i = 0; i < 60; ++i) text += row(i * 7 % 30, (i * 7 % 30 + 1 + i % 11) % 30, i);
    return text;
  };
  const auto spread = [](int u, int v, int i) {
    return fmt::format("{} {} {}\n", u, v, i * 37 % 60 * 20);
  };
  CHECK_THAT(notes(list(spread)), Contains("`from to time`"));
  const auto small = [](int u, int v, int i) {
    return fmt::format("{} {} {}\n", u, v, i * 13 % 29);
  };
  CHECK_THROWS_WITH(links(list(small)), Contains("which is the time"));
}

TEST_CASE("what could mean two things is refused, with the cure") {
  const auto [text, words] = GENERATE(table<const char*, const char*>(
      {{"1 2 30\n1 3 10\n2 3 20\n", "`time from to` or `from to time`"},
       {"1 0 1 1500000000\n2 1 2 1500000020\n", "`time from to other` or `from to other time`"},
       {"3 1 2\n1 2 3\n2 3 1\n", "which is the time"},
       {"1 2 1500000000 1500000090\n2 3 1500000020 1500000100\n", "a start and an end"},
       {"date,from,to\n01/02/2024,a,b\n03/02/2024,b,c\n",
        "c.txt:2: does '01/02/2024' have the day"},
       {"date,from,to\n13/02/2024,a,b\n02/13/2024,b,c\n", "c.txt:3: '02/13/2024' is not"},
       {"date,from,to\n45294,a,b\n", "time_days"},
       {"2024-01-01T10:00Z,a,b\n2024-01-01T11:00,b,c\n", "zone"},
       {"202401310815 a b\n", "time_ms"},
       {"time,from,to,duration\n1700000000000,a,b,500\n", "duration_ms or duration_s"},
       {"time,from,to,status\n1,a,b,1\n2,b,c,0\n", "call it state"},
       {"time,from,to,state\n1,a,b,up\n2,a,b,dwon\n3,a,b,dwon\n", "c.txt:3: 'dwon'"},
       {"u,v,start,end\na,b,5,4\n", "ends before it starts"},
       {"% bip unweighted\n1 1 1 10\n", "bipartite"},
       {"% sym unweighted\n1 2\n2 3\n", "no times"},
       {"10 1 2\nNA 2 3\n30 1 3\n", "c.txt:2: 'NA'"},
       {"3;2;5;1.500.000.000\n2;1;7;1.500.000.020\n", "'1.500.000.000'"},
       {"time,from,to\nnoon,a,b\n", "c.txt:2: 'noon'"},
       {"time,from,to\n", "no changes"},
       {"who,whom,moment\n1,2,3\n", "call its columns time, from and to"}}));
  CAPTURE(text);
  CHECK_THROWS_WITH(links(text), Contains(words));
}

TEST_CASE("names and numbers follow the rules of graph files") {
  CHECK(links("20,Ren\u00e9,bo\n40,Rene\u0301,bo\n") == "bo-Ren\u00e9 +20 -60");
  CHECK_THAT(notes("20,ANNA,bo\n40,anna,bo\n"),
             Contains("'anna', which is another vertex than 'ANNA'"));
  CHECK_THROWS_WITH(links("time,from,to\n1,1,2\n2,2.0,3\n"), Contains("one vertex?"));
  CHECK_THROWS_WITH(links("time,from,to\n1,1,2\n2,NA,3\n"), Contains("every vertex is a number"));
  CHECK_THROWS_WITH(notes("time;kind;from;to\n1,5;remove-edge;a;b\n1.200;add-edge;a;b\n"),
                    Contains("'1.200' stands among decimal commas"));
}

TEST_CASE("a list may come from a pipe, and its notes are shown beside a graph too") {
  const std::string run =
      "printf '0 1 1500000000\\n1 2 1500000001\\n' | locus run --protocol flood --until 4 "
      "--changes -";
  for (const char* graph : {"", " --graph path:3"}) {
    const Outcome outcome = shell(run + graph + " --check none");
    CHECK_THAT(outcome.out, Contains("`from to time`") && Contains("3 vertices and 2 edges"));
  }
}

TEST_CASE("a scenario of version 2 reads a list as it did") {
  const ScratchFolder folder;
  folder.write("c.txt", "1 2 30\n1 3 10\n2 3 20\n");
  const auto run = [&](int version) {
    return locus_json(
        "run --protocol flood --check none --until 4 --scenario " +
        folder.write("s.toml", fmt::format("version = {}\nchanges = 'c.txt'\n", version)));
  };
  CHECK(run(2)["graph"]["vertices"] == 5);
  CHECK(run(3)["exit"] == 2);
}

}  // namespace
}  // namespace locus::test
