#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "support/files.hpp"
#include "support/program.hpp"

using namespace locus::test;
using Catch::Contains;

namespace {

const std::string head = "graph = \"torus:4x4\"\nmodel = \"coloring:q=12\"\nseed = 5\n";

const std::string every_entry = head + R"(delay = "5ms"
[[link]]
from = "0"
to = "1"
one_way = true
loss = "50%"
[[fault]]
kind = "crash"
vertex = "3"
at = "20ms"
for = "100ms"
[[fault]]
kind = "partition"
side = ["0", "1", "4", "5"]
at = "40ms"
for = "1s"
[[fault]]
kind = "slow"
vertex = 7
factor = 3
[[fault]]
kind = "cut"
from = "8"
to = "9"
for = "50ms"
)";

nlohmann::json sample(const std::string& scenario, const std::string& options = "") {
  const ScratchFolder folder;
  return locus_json("sample --scenario " + folder.write("net.toml", scenario) + " " + options);
}

}  // namespace

TEST_CASE("a scenario's faults cost time, are stated, and change no value") {
  const auto result = sample(every_entry);
  CHECK(result["outputs"] == sample(head, "--engine lockstep")["outputs"]);
  CHECK((result["virtual_ms"] > 1040 && result["messages"]["dropped"] > 0));
  CHECK(result["network"]["overrides"] == nlohmann::json{"0 -> 1: delay 5ms, loss 50%"});
  CHECK(result["network"]["faults"].size() == 4);
  CHECK(sample(every_entry, "--delay 7ms")["network"]["delay_ms"] == 7);
}

TEST_CASE("a scenario saved on Windows is the same scenario") {
  std::string saved = "\xef\xbb\xbf";
  for (const char letter : every_entry) saved += letter == '\n' ? "\r\n" : std::string(1, letter);
  CHECK(sample(saved)["virtual_ms"] == sample(every_entry)["virtual_ms"]);
}

TEST_CASE("a mistake in a scenario gets its file, line and cause") {
  const auto [text, line, cause] = GENERATE(table<std::string, int, std::string>(
      {{"dealy = \"5ms\"", 4, "delay"},
       {"delay = 5", 4, "unit"},
       {"delay = 5ms", 4, "quotes"},
       {"protocol = \"exec:touch ran\"", 4, "only the command line"},
       {"version = 4", 4, "version 3"},
       {"[[fault]]\nkind = \"crash\"\nvertex = \"99\"", 6, "no vertex '99'"},
       {"[[fault]]\nkind = \"crash\"\nvertex = \"1\"\nat = \"20\"", 7, "unit"},
       {"[[fault]]\nkind = \"crash\"\nvertex = \"1\"\nfactor = 2", 7, "no effect"},
       {"[[fault]]\nkind = \"crash\"\nvertx = \"1\"", 4, "beside 'vertx'"},
       {"[[link]]\nfrom = \"0\"\nto = \"1\"\ndealy = \"1ms\"", 7, "did you mean delay"},
       {"[[link]]\nfrom = \"0\"\nto = \"1\"\nsamples = 2", 7, "above the first table"},
       {"[[fault]]\nkind = \"crash\"", 4, "vertex"},
       {"[[link]]\nfrom = \"0\"\nto = \"10\"\nloss = \"5%\"", 6, "no edge"}}));
  const auto result = sample(head + text + "\n");
  CHECK(result["exit"] == 2);
  CHECK_THAT(result["error"].get<std::string>(),
             Contains(fmt::format("net.toml:{}:", line)) && Contains(cause));
}

TEST_CASE("a blocked run names who waits for whom, and writes no sample") {
  const ScratchFolder folder;
  const auto result = sample(head + "[[fault]]\nkind = \"crash\"\nvertex = \"3\"\nat = \"2ms\"\n",
                             "--out " + folder.path("out.csv"));
  CHECK((result["exit"] == 3 && result["status"] == "blocked" && result["blocked"].size() == 16));
  CHECK_THAT(result["waiting"][0].get<std::string>(), Contains("from 3"));
  CHECK(!std::filesystem::exists(folder.path("out.csv")));
  CHECK(sample(head, "--loss 100%")["status"] == "blocked");
}

TEST_CASE("verify passes under heavy loss, and finds the bias without protection") {
  const std::string run =
      "verify --graph cycle:4 --model hardcore:lambda=0.5 --protocol luby-glauber --epsilon 0.001 "
      "--seed 1 --loss 30% ";
  const auto masked = locus_json(run);
  CHECK((masked["verdict"] == "pass" && masked["guarantee"]["kind"] == "bounded"));
  const auto exposed = locus_json(run + "--synchronizer none --links raw");
  CHECK((exposed["verdict"] == "fail" && exposed["guarantee"]["kind"] == "none"));
}

TEST_CASE("a Byzantine vertex voids the guarantee") {
  const auto result = sample(head + "[[fault]]\nkind = \"byzantine\"\nvertex = \"3\"\n");
  CHECK((result["status"] == "complete" && result["guarantee"]["kind"] == "none"));
}

TEST_CASE("a message over --congest fails the run") {
  CHECK(sample(head, "--protocol luby-glauber --congest 36")["exit"] == 0);
  const auto result = sample(head, "--protocol luby-glauber --congest 35");
  CHECK(result["exit"] == 1);
  CHECK_THAT(result["error"].get<std::string>(),
             Contains("vertex 0") && Contains("round 0") && Contains("36 bits"));
}

TEST_CASE("links take their delays from the graph file") {
  const ScratchFolder folder;
  const std::string run = "run --protocol mix --iterations 1 --graph ";
  const std::string table = folder.write("net.csv", "from,to,latency\na,b,3\nb,c,8\n");
  CHECK(locus_json(run + table + " --link-delay latency:ms")["virtual_ms"] == 8);
  CHECK(locus_json(run + table + " --link-delay geo")["exit"] == 2);
  // A quarter of the equator, at two thirds of the speed of light.
  const std::string places = folder.write("net.gml", R"(graph [
    node [ id 0 Latitude 0 Longitude 0 ] node [ id 1 Latitude 0 Longitude 90 ]
    edge [ source 0 target 1 ] ])");
  CHECK(locus_json(run + places + " --link-delay geo")["virtual_ms"].get<double>() ==
        Approx(50.04).margin(0.01));
}
