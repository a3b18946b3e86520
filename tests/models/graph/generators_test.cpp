#include "locus/models/graph/generators.hpp"

#include <catch2/catch.hpp>
#include <cmath>
#include <map>

#include "locus/models/base/error.hpp"

namespace locus {
namespace {

bool is_simple(const Graph& graph) {
  return graph.self_loops() == 0 && graph.duplicate_edges() == 0;
}

std::vector<Vertex> neighbours_of(const std::string& spec, Vertex v) {
  const Graph graph = generate_graph(spec);
  return {graph.neighbours(v).begin(), graph.neighbours(v).end()};
}

TEST_CASE("generators make graphs of the known sizes") {
  const auto [spec, vertices, edges, max_degree] =
      GENERATE(table<std::string, Vertex, std::uint32_t, Port>({
          {"path:1", 1, 0, 0},
          {"path:5", 5, 4, 2},
          {"cycle:3", 3, 3, 2},
          {" Cycle: n=1e2", 100, 100, 2},
          {"star:6", 6, 5, 5},
          {"complete:7", 7, 21, 6},
          {"grid:3x4", 12, 17, 4},
          {"grid:1X4", 4, 3, 2},
          {"torus:3x4", 12, 24, 4},
          {"torus:2x3", 6, 9, 3},
          {"torus:1x1", 1, 0, 0},
          {"hypercube:0", 1, 0, 0},
          {"hypercube:4", 16, 32, 4},
          {"petersen", 10, 15, 3},
          {"tree:n=13,arity=3", 13, 12, 4},
          {"gnp:n=9,p=0", 9, 0, 0},
          {"gnp:n=9,p=1", 9, 36, 8},
          {"gnp:n=9,p=1e-300", 9, 0, 0},
          {"geometric:n=9,r=0", 9, 0, 0},
          {"geometric:n=9,r=1.5", 9, 36, 8},
          {"scale-free:n=5,m=4", 5, 4, 4},
          {"regular:n=10000,d=20", 10000, 100000, 20},
      }));
  CAPTURE(spec);
  const Graph graph = generate_graph(spec);
  CHECK(graph.vertex_count() == vertices);
  CHECK(graph.edge_count() == edges);
  CHECK(graph.max_degree() == max_degree);
  CHECK(is_simple(graph));
}

TEST_CASE("vertices are numbered row by row and level by level") {
  CHECK(neighbours_of("grid:3x4", 5) == std::vector<Vertex>{1, 4, 6, 9});
  CHECK(neighbours_of("torus:3x4", 0) == std::vector<Vertex>{1, 3, 4, 8});
  CHECK(neighbours_of("star:4", 2) == std::vector<Vertex>{0});
  CHECK(neighbours_of("tree:n=7,arity=2", 1) == std::vector<Vertex>{0, 3, 4});
}

TEST_CASE("a random graph depends on its seed, which is 0 by default") {
  const std::string spec =
      GENERATE("regular:n=50,d=3", "gnp:n=50,p=0.2", "geometric:n=50,r=0.3", "scale-free:n=50,m=2");
  CHECK(find_generator(spec)->random);
  CHECK(generate_graph(spec).edges() == generate_graph(spec + ",seed=0").edges());
  CHECK(generate_graph(spec).edges() != generate_graph(spec + ",seed=1").edges());
}

TEST_CASE("every possible small regular graph size works") {
  for (Vertex n = 1; n <= 24; ++n) {
    for (Vertex d = 0; d < n; d += 1 + n % 2) {
      CAPTURE(n, d);
      const Graph graph = generate_graph(fmt::format("regular:n={},d={}", n, d));
      REQUIRE((graph.max_degree() == d && graph.arc_count() == n * d && is_simple(graph)));
    }
  }
}

TEST_CASE("regular reaches each of the 70 graphs with six vertices of degree two") {
  std::map<std::vector<Edge>, int> seen;
  for (int seed = 0; seed < 3000; ++seed) {
    ++seen[generate_graph(fmt::format("regular:n=6,d=2,seed={}", seed)).edges()];
  }
  CHECK(seen.size() == 70);
}

TEST_CASE("gnp gives every pair the same chance") {
  constexpr int runs = 4000;
  const auto largest_z = [&](double p) {
    std::map<Edge, int> counts;
    for (int seed = 0; seed < runs; ++seed) {
      const Graph graph = generate_graph(fmt::format("gnp:n=6,p={},seed={}", p, seed));
      for (const Edge& edge : graph.edges()) ++counts[edge];
    }
    REQUIRE(counts.size() == 15);
    double largest = 0;
    for (const auto& [edge, count] : counts)
      largest = std::max(largest, std::abs(count - 0.3 * runs));
    return largest / std::sqrt(runs * 0.3 * 0.7);
  };
  CHECK(largest_z(0.3) < 4);
  CHECK(largest_z(0.33) > 4);
}

TEST_CASE("geometric joins exactly the points within the radius") {
  const double radius = GENERATE(0.01, 0.1, 0.25, 0.34, 0.6);
  const Graph graph = generate_graph(fmt::format("geometric:n=300,r={}", radius));
  const std::vector<double>& x = graph.vertex_attributes().at("x");
  const std::vector<double>& y = graph.vertex_attributes().at("y");
  std::vector<Edge> close;
  for (Vertex u = 0; u < 300; ++u) {
    for (Vertex v = u + 1; v < 300; ++v) {
      if (std::hypot(x[u] - x[v], y[u] - y[v]) <= radius) close.push_back({u, v});
    }
  }
  CHECK(graph.edges() == close);
  CHECK(is_simple(graph));
}

TEST_CASE("scale-free attaches in proportion to degree") {
  const Graph graph = generate_graph("scale-free:n=20000,m=2");
  CHECK(graph.edge_count() == 2 * 19998);
  CHECK(is_simple(graph));
  // A share 2/(m+2) of the vertices is never chosen; choosing uniformly would leave 1/(m+1).
  int never_chosen = 0;
  for (Vertex v = 0; v < 20000; ++v) never_chosen += graph.degree(v) == 2 ? 1 : 0;
  CHECK(never_chosen == Approx(10000).margin(300));
}

TEST_CASE("bad specs are errors, and huge ones are refused") {
  for (const char* spec :
       {"path:0", "path", "cycle:2", "star:-1", "grid:4", "grid:2x2x2", "grid:0x3", "petersen:3",
        "tree:n=4,arity=0", "regular:n=5,d=3", "regular:n=4,d=4", "gnp:n=4,p=2", "gnp:n=4",
        "geometric:n=4,r=-1", "scale-free:n=4,m=4", "path:n=3,seed=1"}) {
    CAPTURE(spec);
    CHECK_THROWS_AS(generate_graph(spec), InputError);
  }
  for (const char* spec : {"path:1e12", "complete:100000", "hypercube:40", "hypercube:1e9",
                           "torus:65536x65536", "gnp:n=1e6,p=0.5", "geometric:n=1e6,r=0.5",
                           "regular:n=1e6,d=1000", "scale-free:n=1e6,m=1000"}) {
    CAPTURE(spec);
    CHECK_THROWS_AS(generate_graph(spec), Refusal);
  }
  CHECK_THROWS_WITH(generate_graph("cyle:5"), Catch::Contains("did you mean cycle?"));
}

}  // namespace
}  // namespace locus
