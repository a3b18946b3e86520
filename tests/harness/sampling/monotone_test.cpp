#include <catch2/catch.hpp>
#include <string>
#include <utility>

#include "locus/models/graph/generators.hpp"
#include "locus/models/statistics/pair_counts.hpp"
#include "support/program.hpp"

// Hardcore models on bipartite graphs, and the dependence that samples prove.

using namespace locus;
using namespace locus::test;
using Catch::Contains;

TEST_CASE("monotone-cftp passes verify, and takes no odd cycle") {
  const std::string command = "verify --seed 1 --protocol monotone-cftp --graph ";
  for (const char* instance : {"grid:2x3 --model hardcore:lambda=3.7", "star:5 --model hardcore",
                               "cycle:7 --model hardcore:lambda=2 --pin 0=1"}) {
    CHECK(locus_json(command + instance)["verdict"] == "pass");
  }
  CHECK_THAT(locus_json(command + "cycle:5 --model hardcore").value("error", ""),
             Contains("bipartite"));
}

TEST_CASE("a tube is regular") {
  for (const auto& [spec, degree] : {std::pair{"tube", 6U}, {"tube:m=4,n=8,d=8,seed=3", 8U}}) {
    const Graph graph = generate_graph(spec);
    CHECK((graph.max_degree() == degree && graph.arc_count() == degree * graph.vertex_count()));
  }
}

TEST_CASE("sampled dependence is a little below the exact one") {
  const auto [instance, share] = GENERATE(table<std::string, double>({
      {"grid:4x4 --model hardcore:lambda=3.7 --between 0,5", 0.8},
      {"tube:m=4,n=6 --model hardcore --between 0,12 --phases", 0.5},
      {"path:4 --model ising:beta=1 --between 0,3", 0.8},
      {"path:3 --model coloring:q=3 --between 0,2", 0.4},
  }));
  CAPTURE(instance);
  const auto exact = locus_json("locality --graph " + instance);
  const auto sampled = locus_json("locality --seed 1 --samples 30000 --graph " + instance);
  CHECK((exact["guarantee"]["kind"] == "exact" && sampled["guarantee"]["kind"] == "bounded"));
  CHECK(sampled["dependence"] <= exact["dependence"]);
  CHECK(sampled["dependence"] >= share * exact["dependence"].get<double>());
}

TEST_CASE("where elimination does not fit, locality samples") {
  const auto result = locus_json(
      "locality --seed 1 --graph tube:m=12,n=32 --model independent-set --between 0,192 --phases");
  CHECK((result["samples"] == 1024 && result["rounds"] == 2));
  CHECK(result["lower_bound"] > 0.05);
}

TEST_CASE("undecided samples count against the dependence") {
  PairCounts counts(2, 2);
  for (Value i = 0; i < 1000; ++i) counts.add({i % 2, i % 2}, {i % 2, i % 2});
  CHECK(counts.dependence_at_least(0.001, 0) > 0.35);
  CHECK(counts.dependence_at_least(0.001, 0.25) == 0);
  // These may all disagree, which would make the two independent.
  for (int i = 0; i < 1000; ++i) counts.add({0, 1}, {0, 1});
  CHECK(counts.dependence_at_least(0.001, 0) == 0);
}
