#include <catch2/catch.hpp>
#include <string>

#include "support/files.hpp"
#include "support/program.hpp"

// Samples that follow a changing graph.

using namespace locus::test;
using Catch::Contains;

TEST_CASE("a repaired sample is one of the last model") {
  const ScratchFolder folder;
  // Changes strike in both halves of a repair, and a vertex comes back.
  const std::string busy =
      "0 remove-edge 3 4\n1 add-edge 0 2\n2 add-edge 3 4\n3 leave 1\n4 join new 0 4\n"
      "5 remove-edge 2 3\n7 join 1 3\n";
  const auto [changes, model] = GENERATE_COPY(table<std::string, std::string>({
      {busy, "hardcore:lambda=0.8"},
      {busy, "ising:beta=0.3,field=0.2"},
      {"2 remove-edge 1 2\n", "ising:beta=-0.5"},
      {"1 leave 4\n2 leave 0\n5 join 0\n", "vertex-cover:lambda=1.5"},
      {"3 add-edge 0 4\n", "hardcore:lambda=1"},
  }));
  CAPTURE(changes, model);
  const auto result = locus_json("verify --seed 1 --graph path:5 --model " + model + " --changes " +
                                 folder.write("changes.txt", changes));
  CHECK(result["verdict"] == "pass");
  CHECK(result["repair"]["messages"] > 0);
}

TEST_CASE("samples follow churn and mobility, and keep their guarantee") {
  for (const std::string graph : {"cycle:6 --churn up=6,down=3,until=20",
                                  "geometric:n=6,r=0.4 --mobility speed=0.1,until=10"}) {
    const auto result = locus_json(
        "verify --seed 2 --tolerance 0.1 --model hardcore:lambda=0.4 "
        "--protocol cftp --graph " +
        graph);
    CHECK((result["verdict"] == "pass" && result["guarantee"]["kind"] == "exact"));
    CHECK(result["repair"]["rounds"] > result["repair"]["last_change"]);
  }
}

TEST_CASE("a repair's messages do not grow with the graph") {
  const ScratchFolder folder;
  const auto messages = [&](const std::string& graph) {
    return locus_json("sample --seed 1 --samples 64 --model hardcore:lambda=0.15 --out " +
                      folder.path(graph + ".npy") + " --graph torus:" + graph + " --changes " +
                      folder.write("one.txt", "1 add-edge 0 2\n"))["repair"]["messages"]
        .get<int>();
  };
  const int small = messages("8x8");
  CHECK(small >= 64 * 10);
  CHECK(messages("64x64") < 2 * small);
}

TEST_CASE("a repair that would not end is refused") {
  for (const std::string model : {"hardcore:lambda=2", "coloring:q=12"}) {
    const auto result =
        locus_json("sample --graph torus:8x8 --churn up=20,until=9 --model " + model);
    CHECK(result["exit"] == 3);
    CHECK_THAT(result.value("error", ""), Contains("would not end"));
  }
}
