#include <fmt/core.h>
#include <catch2/catch.hpp>
#include <cmath>
#include <numbers>
#include <string>
#include <vector>

#include "cases.hpp"
#include "locus/models/exact/planar_model.hpp"
#include "locus/models/gibbs/named_models.hpp"
#include "support/program.hpp"

using namespace locus;
using namespace locus::test;
using Catch::Contains;

namespace {

/// A grid with diagonals, of whose edges some are missing. Each has a coupling j of ±1.
Graph ragged_grid(Vertex side, double kept, std::uint64_t seed) {
  Random random(seed);
  std::vector<Edge> edges;
  GraphLabels labels;
  for (Vertex v = 0; v < side * side; ++v) {
    for (const Vertex step : {Vertex{1}, side, side + 1}) {
      if (v + step >= side * side || (step != side && (v + 1) % side == 0)) continue;
      if (!random.chance(kept)) continue;
      edges.push_back({v, v + step});
      labels.edge_attributes["j"].push_back(random.chance(0.5) ? 1 : -1);
    }
  }
  return {side * side, edges, labels};
}

}  // namespace

TEST_CASE("dominoes are counted as the closed forms say") {
  const auto count = [](const std::string& graph) {
    return locus_json("count --model perfect-matching --method pfaffian --graph " + graph);
  };
  CHECK(count("grid:8x8")["count"] == "12988816");
  CHECK(count("grid:5x5")["count"] == "0");
  CHECK(count("aztec:10")["count"] == std::to_string(std::uint64_t{1} << 55U));
  CHECK(count("aztec:32")["log_z"].get<double>() == Approx(528 * std::numbers::ln2).epsilon(1e-11));
  CHECK_THAT(count("petersen").value("error", ""), Contains("not planar"));
  const auto large = locus_json("count --model perfect-matching --graph grid:64x64 --budget 1s");
  CHECK(large["method"] == "pfaffian");
  CHECK(large["log_z"].get<double>() == Approx(1175.248728).epsilon(1e-9));
}

TEST_CASE("the Pfaffian agrees with elimination on ragged planar graphs") {
  int with_matchings = 0;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    const Graph graph =
        ragged_grid(4 + 2 * (seed % 2), 0.35 + 0.01 * static_cast<double>(seed), seed);
    std::vector<std::string> pins;
    const Edge edge = graph.edges()[seed % graph.edge_count()];
    if (seed % 3 > 0) pins = {fmt::format("{}-{}={}", edge.from, edge.to, seed % 3 - 1)};
    const Instance dimers = locus::named_instance(graph, "perfect-matching", pins);
    if (!dimers.model.is_plainly_unsatisfiable()) {
      const PlanarModel planar(dimers, {});
      const auto digits = planar.count().digits;
      CHECK(digits == count_exactly(dimers.model).digits);
      with_matchings += digits == "0" ? 0 : 1;
      if (digits != "0") CHECK(dimers.model.feasible(planar.sample(seed, 0)));
    }
    // The coldest of these cancel in hundreds of bits.
    const Instance spins = locus::named_instance(
        graph, fmt::format("ising:beta={},coupling=j", seed % 5 == 0 ? 40 : 0.7),
        seed % 4 == 0 ? std::vector<std::string>{"5=1"} : std::vector<std::string>{});
    CHECK(PlanarModel(spins, {}).log_z() ==
          Approx(count_exactly(spins.model).log_z).epsilon(1e-11));
  }
  CHECK(with_matchings > 20);
}

TEST_CASE("pfaffian passes verify") {
  const std::string instance =
      GENERATE("grid:4x4 --model perfect-matching", "aztec:3 --model perfect-matching --pin 0-1=1",
               "complete:4 --model ising:beta=-0.6", "cycle:5 --model ising:beta=-0.5,field=0.3");
  const auto result =
      locus_json("verify --seed 1 --tolerance 0.1 --protocol pfaffian --graph " + instance);
  CHECK(result["verdict"] == "pass");
}

TEST_CASE("a frozen spin glass is sampled among its ground states") {
  const Instance glass = locus::named_instance(ragged_grid(5, 1, 3), "ising:beta=60,coupling=j");
  const double best = glass.model.log_weight(Elimination(glass.model).sampler().sample(1, 0));
  const PlanarModel planar(glass, {});
  for (std::uint32_t i = 0; i < 3; ++i)
    CHECK(glass.model.log_weight(planar.sample(1, i)) == Approx(best));
}

TEST_CASE("count takes spanning trees") {
  CHECK(locus_json("count --graph complete:12 --model spanning-tree")["count"] == "61917364224");
  CHECK(locus_json("count --graph grid:3x3 --model spanning-tree")["count"] == "192");
}
