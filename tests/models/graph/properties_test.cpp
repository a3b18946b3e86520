#include "locus/models/graph/properties.hpp"

#include <fmt/core.h>

#include <bit>
#include <catch2/catch.hpp>
#include <cmath>

#include "locus/models/graph/generators.hpp"
#include "locus/models/graph/spanning_trees.hpp"

namespace locus {
namespace {

/// By Floyd and Warshall, in the component of vertex 0.
std::uint32_t slow_diameter(const Graph& graph) {
  constexpr std::uint32_t far = 1000;
  const Vertex n = graph.vertex_count();
  std::vector distance(n, std::vector(n, far));
  for (Vertex v = 0; v < n; ++v) {
    distance[v][v] = 0;
    for (const Vertex other : graph.neighbours(v)) distance[v][other] = 1;
  }
  for (Vertex via = 0; via < n; ++via) {
    for (auto& row : distance) {
      for (Vertex v = 0; v < n; ++v) row[v] = std::min(row[v], row[via] + distance[via][v]);
    }
  }
  std::uint32_t longest = 0;
  for (const auto& row : distance) {
    for (const std::uint32_t length : row) {
      if (row[0] < far && length < far) longest = std::max(longest, length);
    }
  }
  return longest;
}

int slow_spanning_trees(const Graph& graph) {
  const std::vector<Edge> edges = graph.edges();
  int trees = 0;
  for (std::uint32_t subset = 0; subset < 1U << edges.size(); ++subset) {
    if (std::popcount(subset) + 1U != graph.vertex_count()) continue;
    std::vector<Edge> chosen;
    for (std::size_t i = 0; i < edges.size(); ++i) {
      if ((subset >> i & 1U) != 0) chosen.push_back(edges[i]);
    }
    trees += find_components(Graph(graph.vertex_count(), chosen)).sizes.size() == 1 ? 1 : 0;
  }
  return trees;
}

std::string trees_of(const std::string& spec) {
  return count_spanning_trees(generate_graph(spec)).count.value_or("unknown");
}

TEST_CASE("components are numbered by their first vertices") {
  const Components found = find_components(Graph(6, {{0, 4}, {2, 3}, {4, 5}}));
  CHECK(found.of_vertex == std::vector<std::uint32_t>{0, 1, 2, 2, 0, 0});
  CHECK(found.sizes == std::vector<Vertex>{3, 1, 2});
}

TEST_CASE("the diameter is exact, or bracketed when the budget runs out") {
  const std::string spec = GENERATE("gnp:n=24,p=0.1", "gnp:n=12,p=0.8", "regular:n=24,d=3",
                                    "scale-free:n=24,m=1", "geometric:n=24,r=0.3");
  for (int seed = 0; seed < 20; ++seed) {
    CAPTURE(spec, seed);
    const Graph graph = generate_graph(fmt::format("{},seed={}", spec, seed));
    const std::uint32_t diameter = slow_diameter(graph);
    const DiameterBounds exact = bound_diameter(graph, 0);
    REQUIRE((exact.low == diameter && exact.high == diameter));
    const DiameterBounds rough = bound_diameter(graph, 0, 0);
    REQUIRE((rough.low <= diameter && diameter <= rough.high));
  }
  const DiameterBounds torus = bound_diameter(generate_graph("torus:10x10"), 0, 0);
  CHECK((torus.low == 10 && torus.high > 10));
}

TEST_CASE("spanning trees agree with trying every set of edges") {
  for (int seed = 0; seed < 25; ++seed) {
    const std::string spec = fmt::format("gnp:n=6,p=0.6,seed={}", seed);
    CAPTURE(spec);
    REQUIRE(trees_of(spec) == std::to_string(slow_spanning_trees(generate_graph(spec))));
  }
}

TEST_CASE("spanning trees match known counts, digit for digit") {
  CHECK(trees_of("path:1") == "1");
  CHECK(trees_of("star:100000") == "1");
  CHECK(trees_of("cycle:5000") == "5000");
  CHECK(trees_of("petersen") == "2000");
  CHECK(trees_of("grid:4x4") == "100352");
  CHECK(trees_of("hypercube:4") == "42467328");
  // Cayley's formula: n to the power n - 2.
  CHECK(trees_of("complete:100") == "1" + std::string(196, '0'));
  CHECK(count_spanning_trees(generate_graph("complete:500")).log_count.value() ==
        Approx(498 * std::log(500)).epsilon(1e-12));
  CHECK_FALSE(count_spanning_trees(generate_graph("regular:n=5000,d=10")).log_count.has_value());
}

}  // namespace
}  // namespace locus
