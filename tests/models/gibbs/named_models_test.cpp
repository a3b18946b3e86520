#include "locus/models/gibbs/named_models.hpp"

#include <algorithm>
#include <catch2/catch.hpp>
#include <functional>
#include <numeric>

#include "locus/models/base/error.hpp"
#include "locus/models/base/random.hpp"
#include "locus/models/exact/elimination.hpp"

using namespace locus;
using Catch::Contains;

namespace {

/// A state's weight, straight from the model's definition.
using Definition = std::function<double(const Graph&, const State&)>;

Graph random_graph(Vertex size, std::uint64_t seed) {
  Random random(seed);
  std::vector<Edge> edges;
  for (Vertex to = 0; to < size; ++to) {
    for (Vertex from = 0; from < to; ++from) {
      if (edges.size() < 9 && random.chance(0.5)) edges.push_back({from, to});
    }
  }
  return {size, edges};
}

double over_edges(const Graph& graph, const State& x,
                  const std::function<double(Value, Value)>& weight) {
  double product = 1;
  for (const Edge edge : graph.edges()) product *= weight(x[edge.from], x[edge.to]);
  return product;
}

double ones(const State& x) {
  return std::accumulate(x.begin(), x.end(), 0.0);
}

double proper(const Graph& graph, const State& x) {
  return over_edges(graph, x, std::not_equal_to<>());
}

double independent(const Graph& graph, const State& x) {
  return over_edges(graph, x, [](Value a, Value b) { return a + b < 2; });
}

double dominating(const Graph& graph, const State& x) {
  for (Vertex v = 0; v < graph.vertex_count(); ++v) {
    if (x[v] == 0 && std::ranges::none_of(graph.neighbours(v), [&](Vertex u) { return x[u]; })) {
      return 0;
    }
  }
  return 1;
}

double matching(const Graph& graph, const State& x, Value fewest) {
  std::vector<Value> matched(graph.vertex_count());
  const std::vector<Edge> edges = graph.edges();
  for (std::size_t e = 0; e < edges.size(); ++e) {
    matched[edges[e].from] += x[e];
    matched[edges[e].to] += x[e];
  }
  return std::ranges::min(matched) >= fewest && std::ranges::max(matched) <= 1;
}

/// The largest relative error in a state's weight, or in Z by elimination.
double disagreement(const Instance& instance, const Definition& definition) {
  const Model& model = instance.model;
  const auto error = [](double log_found, double wanted) {
    return std::abs(std::exp(log_found) - wanted) / std::max(wanted, 1e-30);
  };
  const std::vector<Value> domains(model.variable_count(), instance.parameters.q);
  State x(domains.size());
  double z = 0;
  double largest = 0;
  do {
    const double weight = definition(instance.graph, x);
    z += weight;
    largest = std::max(largest, error(model.log_weight(x), weight));
    if (model.feasible(x) != (weight > 0)) return 1;
  } while (next_assignment(x, domains));
  return std::max(largest, error(Elimination(model).log_z(), z));
}

const std::vector<std::pair<std::string, Definition>> definitions{
    {"coloring:q=3", proper},
    {"coloring:q=1", proper},
    {"independent-set", independent},
    {"hardcore:lambda=2.5",
     [](auto& g, auto& x) { return independent(g, x) * std::pow(2.5, ones(x)); }},
    {"hardcore:lambda=0", [](auto&, auto& x) { return ones(x) == 0; }},
    {"vertex-cover", [](auto& g, auto& x) { return over_edges(g, x, std::logical_or<>()); }},
    {"ising:beta=-0.7,field=0.3",
     [](auto& g, auto& x) {
       return std::exp(0.3 * (2 * ones(x) - x.size())) *
              over_edges(g, x, [](Value a, Value b) { return std::exp(a == b ? -0.7 : 0.7); });
     }},
    {"potts:q=3,beta=0.4",
     [](auto& g, auto& x) {
       return over_edges(g, x, [](Value a, Value b) { return std::exp(a == b ? 0.4 : 0); });
     }},
    {"dominating-set", dominating},
    {"maximal-independent-set",
     [](auto& g, auto& x) { return independent(g, x) * dominating(g, x); }},
    {"matching:lambda=3",
     [](auto& g, auto& x) { return matching(g, x, 0) * std::pow(3, ones(x)); }},
    {"perfect-matching", [](auto& g, auto& x) { return matching(g, x, 1); }},
};

}  // namespace

TEST_CASE("each named model weighs every state as its definition says") {
  for (std::uint64_t seed = 0; seed < 18; ++seed) {
    const Graph graph = random_graph(1 + seed % 6, seed);
    for (const auto& [name, definition] : definitions) {
      CAPTURE(name, seed);
      CHECK(disagreement(named_instance(graph, name), definition) < 1e-12);
    }
  }
  CHECK(disagreement(named_instance(random_graph(5, 1), "vertex-cover"), independent) > 0.5);
}

TEST_CASE("a pin keeps just the states that agree with it, at their old weights") {
  const Graph graph = random_graph(6, 5);
  for (const auto& [name, definition] : definitions) {
    if (name == "coloring:q=1") continue;
    const Instance free = named_instance(graph, name);
    const Instance pinned =
        named_instance(graph, name, {free.variable_name(1) + "=1", free.variable_name(4) + " = 0"});
    CAPTURE(name);
    CHECK(disagreement(pinned, [weight = definition](const Graph& g, const State& x) {
            return x[1] == 1 && x[4] == 0 ? weight(g, x) : 0;
          }) < 1e-12);
  }
}

TEST_CASE("list colourings keep to each vertex's list") {
  NamedModel named = parse_named_model("list-coloring:lists=any.txt");
  named.parameters.q = 4;
  named.lists = {{0, 1}, {1, 2, 3}, {0, 3}, {0, 1}, {2}};
  const Definition definition = [&](const Graph& graph, const State& x) {
    for (Vertex v = 0; v < x.size(); ++v) {
      if (std::ranges::count(named.lists[v], x[v]) == 0) return 0.0;
    }
    return proper(graph, x);
  };
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    CHECK(disagreement(named_instance(random_graph(5, seed), named), definition) < 1e-12);
  }
}

TEST_CASE("a homomorphism may map an edge onto a loop of the target") {
  NamedModel named = parse_named_model("homomorphism:target=any.txt");
  named.parameters.q = 3;
  named.target = Graph(3, {{0, 1}, {1, 2}, {2, 2}});
  const Definition definition = [](const Graph& graph, const State& x) {
    return over_edges(graph, x, [](Value a, Value b) { return a + b == 1 || a + b >= 3; });
  };
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    CHECK(disagreement(named_instance(random_graph(5, seed), named), definition) < 1e-12);
  }
}

TEST_CASE("a bad model or pin is named in the message") {
  const auto load = [](const char* model, const std::vector<std::string>& pins = {}) {
    return named_instance(Graph(3, {{0, 1}, {1, 2}}), model, pins);
  };
  CHECK_THROWS_WITH(load("coloring:q=0"), Contains("at least 1"));
  CHECK_THROWS_WITH(load("hardcore:lambda=-1"), Contains("negative"));
  CHECK_THROWS_WITH(load("isnig:beta=1"), Contains("did you mean ising"));
  CHECK_THROWS_AS(load("coloring"), InputError);
  CHECK_THROWS_AS(load("ising:beta=nan"), InputError);
  CHECK_THROWS_AS(load("independent-set:lambda=2"), InputError);
  CHECK_THROWS_AS(load("coloring:q=1e9"), Refusal);
  CHECK_THROWS_WITH(load("hardcore", {"7=1"}), Contains("no vertex named"));
  CHECK_THROWS_WITH(load("hardcore", {"0=2"}), Contains("from 0 to 1"));
  CHECK_THROWS_WITH(load("hardcore", {"0"}), Contains("VERTEX=VALUE"));
  CHECK_THROWS_WITH(load("hardcore", {"0=1", "0=0"}), Contains("already fixed"));
  CHECK_THROWS_WITH(load("matching", {"0-2=1"}), Contains("no such edge"));
}
