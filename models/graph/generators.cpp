#include "locus/models/graph/generators.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cmath>
#include <numbers>

#include "locus/models/base/text.hpp"
#include "locus/models/graph/gadgets.hpp"
#include "locus/models/graph/lifts.hpp"
#include "locus/models/graph/random_graphs.hpp"
#include "locus/models/graph/sampling_graphs.hpp"

namespace locus {
namespace {

void check_size(const GraphSpec& spec, double vertices, double edges) {
  spec.limits.check(in_quotes(spec.name() + ":" + spec.argument()), vertices, edges);
}

[[noreturn]] void fail_usage(const GraphSpec& spec) {
  spec.fail(fmt::format("write it as {}, in whole numbers", find_generator(spec.name())->usage));
}

/// The one number of `cycle:5`, which may also be written `cycle:n=5`.
std::uint64_t sole_count(const GraphSpec& spec, const std::string& key) {
  if (spec.argument().find('=') != std::string::npos) {
    spec.allow({key});
    return spec.count(key);
  }
  const auto count = to_count(spec.argument());
  if (!count) fail_usage(spec);
  return *count;
}

Vertex as_vertex_count(const GraphSpec& spec, std::uint64_t n, Vertex least = 1) {
  if (n < least) spec.fail("needs at least " + counted(least, "vertex", "vertices"));
  check_size(spec, static_cast<double>(n), 0);
  return static_cast<Vertex>(n);
}

/// Each vertex's children follow those of the vertex before it.
std::vector<Edge> tree_edges(Vertex n, std::uint64_t arity) {
  std::vector<Edge> edges;
  edges.reserve(n);
  for (Vertex v = 1; v < n; ++v) edges.push_back({static_cast<Vertex>((v - 1) / arity), v});
  return edges;
}

Graph path(const GraphSpec& spec, Monitor&) {
  const Vertex n = as_vertex_count(spec, sole_count(spec, "n"));
  return {n, tree_edges(n, 1)};
}

Graph cycle(const GraphSpec& spec, Monitor&) {
  const Vertex n = as_vertex_count(spec, sole_count(spec, "n"), 3);
  std::vector<Edge> edges = tree_edges(n, 1);
  edges.push_back({0, n - 1});
  return {n, edges};
}

Graph star(const GraphSpec& spec, Monitor&) {
  const Vertex n = as_vertex_count(spec, sole_count(spec, "n"));
  return {n, tree_edges(n, n)};
}

Graph tree(const GraphSpec& spec, Monitor&) {
  spec.allow({"n", "arity"});
  const Vertex n = as_vertex_count(spec, spec.count("n"));
  const std::uint64_t arity = spec.count("arity", 2);
  if (arity == 0) spec.fail("arity must be at least 1");
  return {n, tree_edges(n, arity)};
}

Graph complete(const GraphSpec& spec, Monitor& monitor) {
  const Vertex n = as_vertex_count(spec, sole_count(spec, "n"));
  check_size(spec, n, n * (n - 1.0) / 2);
  return gnp_graph(n, 1, Random(0), monitor);
}

template <bool Wraps>
Graph lattice(const GraphSpec& spec, Monitor&) {
  const std::string argument = lower_case(spec.argument());
  const auto sides = split(argument, 'x');
  const auto height = to_count(trim(sides.front()));
  const auto width = to_count(trim(sides.back()));
  if (sides.size() != 2 || !height || !width) fail_usage(spec);
  const Vertex rows = as_vertex_count(spec, *height);
  const Vertex columns = as_vertex_count(spec, *width);
  const Vertex n = as_vertex_count(spec, std::uint64_t{rows} * columns);

  std::vector<Edge> edges;
  edges.reserve(std::size_t{2} * n);
  for (Vertex v = 0; v < n; ++v) {
    if ((v + 1) % columns != 0) edges.push_back({v, v + 1});
    if (v + columns < n) edges.push_back({v, v + columns});
    // A side of one or two would wrap into a loop or a repeated edge.
    if (Wraps && columns > 2 && v % columns == 0) edges.push_back({v, v + columns - 1});
    if (Wraps && rows > 2 && v < columns) edges.push_back({v, v + n - columns});
  }
  return {n, edges};
}

Graph hypercube(const GraphSpec& spec, Monitor&) {
  const auto dimension = static_cast<double>(sole_count(spec, "d"));
  check_size(spec, std::exp2(dimension), dimension * std::exp2(dimension - 1));
  const Vertex n = 1U << static_cast<unsigned>(dimension);
  std::vector<Edge> edges;
  for (Vertex v = 0; v < n; ++v) {
    for (Vertex bit = 1; bit < n; bit *= 2) {
      if ((v & bit) == 0) edges.push_back({v, v | bit});
    }
  }
  return {n, edges};
}

Graph petersen(const GraphSpec& spec, Monitor&) {
  spec.allow({});
  std::vector<Edge> edges;
  for (Vertex v = 0; v < 5; ++v) {
    edges.insert(edges.end(), {{v, (v + 1) % 5}, {v, v + 5}, {v + 5, (v + 2) % 5 + 5}});
  }
  return {10, edges};
}

/// Checks the keys of a random generator, which are n, seed and one more, and returns n.
Vertex random_size(const GraphSpec& spec, const std::string& key) {
  spec.allow({"n", key, "seed"});
  return as_vertex_count(spec, spec.count("n"));
}

Random random_of(const GraphSpec& spec) {
  return Random(derive_seed(spec.count("seed", 0), "graph"));
}

Graph regular(const GraphSpec& spec, Monitor& monitor) {
  const Vertex n = random_size(spec, "d");
  const std::uint64_t d = spec.count("d");
  if (d >= n) spec.fail("d must be less than n");
  if (n * d % 2 != 0) spec.fail("n or d must be even, as every edge has two ends");
  check_size(spec, n, static_cast<double>(n * d) / 2);
  return regular_graph(n, static_cast<Vertex>(d), random_of(spec), monitor);
}

Graph gnp(const GraphSpec& spec, Monitor& monitor) {
  const Vertex n = random_size(spec, "p");
  const double p = spec.number("p");
  if (p < 0 || p > 1) spec.fail("p must be between 0 and 1");
  check_size(spec, n, p * n * (n - 1.0) / 2);
  return gnp_graph(n, p, random_of(spec), monitor);
}

Graph geometric(const GraphSpec& spec, Monitor& monitor) {
  const Vertex n = random_size(spec, "r");
  const double r = spec.number("r");
  if (r < 0) spec.fail("r must not be negative");
  // The chance that two points of the unit square are within r of each other.
  const double p = r > 1 ? 1 : r * r * (std::numbers::pi - 8 * r / 3 + r * r / 2);
  check_size(spec, n, p * n * (n - 1.0) / 2);
  return geometric_graph(n, r, random_of(spec), monitor);
}

Graph scale_free(const GraphSpec& spec, Monitor& monitor) {
  const Vertex n = random_size(spec, "m");
  const std::uint64_t m = spec.count("m");
  if (m == 0 || m >= n) spec.fail("m must be at least 1 and less than n");
  check_size(spec, n, static_cast<double>(m * (n - m)));
  return scale_free_graph(n, static_cast<Vertex>(m), random_of(spec), monitor);
}

Graph gadgets(const GraphSpec& spec, std::uint64_t copies) {
  const auto parameter = [&](const char* key, std::uint64_t least,
                             std::optional<std::uint64_t> fallback = {}) {
    const std::uint64_t value = spec.count(key, fallback);
    if (value < least) spec.fail(fmt::format("{} must be at least {}", key, least));
    // Anything larger is past the limits all the same.
    return static_cast<Vertex>(std::min(value, most_edges));
  };
  const GadgetShape shape{parameter("n", 1), parameter("d", 3), parameter("k", 1, 1),
                          parameter("depth", 0, 0)};
  if (shape.depth % 2 != 0) spec.fail("depth must be even");
  const double vertices = shape.vertex_count() * static_cast<double>(copies);
  check_size(spec, vertices, vertices * shape.degree / 2);
  return gadget_graph(shape, static_cast<Vertex>(copies), random_of(spec));
}

Graph gadget(const GraphSpec& spec, Monitor&) {
  spec.allow({"n", "d", "k", "depth", "seed"});
  return gadgets(spec, 1);
}

Graph gadget_lift(const GraphSpec& spec, Monitor&) {
  spec.allow({"m", "n", "d", "k", "depth", "seed"});
  const std::uint64_t copies = spec.count("m");
  if (copies < 2 || copies % 2 != 0) spec.fail("m must be even, and at least 2");
  return gadgets(spec, copies);
}

Graph lift(const GraphSpec& spec, Monitor& monitor) {
  const std::string source = "lift:" + spec.argument();
  const auto base = base_of_lift(source);
  if (!base) spec.fail("write it as lift:k=K,of=GRAPH");
  return lift_graph(generate_graph(*base, monitor, spec.limits), source, spec.limits);
}

Graph fixed_gadgets(const GraphSpec& spec, Monitor&) {
  spec.allow({});
  return gadget_420();
}

Graph tube(const GraphSpec& spec, Monitor&) {
  spec.allow({"m", "n", "d", "seed"});
  const Vertex layers = as_vertex_count(spec, spec.count("m", 88), 0);
  const Vertex width = as_vertex_count(spec, spec.count("n", 64));
  const std::uint64_t degree = spec.count("d", 6);
  if (layers < 4 || layers % 2 != 0) spec.fail("m must be even, and at least 4");
  if (degree < 2 || degree % 2 != 0 || degree > width) spec.fail("d must be even, from 2 to n");
  const double vertices = 1.0 * layers * width;
  check_size(spec, vertices, vertices * static_cast<double>(degree) / 2);
  return tube_graph(layers, width, static_cast<Vertex>(degree / 2), random_of(spec));
}

Graph aztec(const GraphSpec& spec, Monitor&) {
  const auto order = static_cast<double>(sole_count(spec, "k"));
  if (order == 0) spec.fail("the order must be at least 1");
  check_size(spec, 2 * order * (order + 1), 4 * order * order);
  return aztec_diamond(static_cast<Vertex>(order));
}

}  // namespace

const std::vector<Generator>& generators() {
  // clang-format off
  static const std::vector<Generator> all{
    {"path", "path:N", "N vertices in a line", false, path},
    {"cycle", "cycle:N", "N vertices in a ring", false, cycle},
    {"star", "star:N", "vertex 0 joined to N-1 leaves", false, star},
    {"complete", "complete:N", "every pair joined", false, complete},
    {"grid", "grid:RxC", "R rows and C columns, numbered row by row", false, lattice<false>},
    {"torus", "torus:RxC", "a grid that wraps around both ways", false, lattice<true>},
    {"aztec", "aztec:K", "the Aztec diamond of order K, whose perfect matchings are domino tilings", false, aztec},
    {"hypercube", "hypercube:D", "2^D vertices, joined when they differ in one bit", false, hypercube},
    {"petersen", "petersen", "the Petersen graph", false, petersen},
    {"tree", "tree:n=N,arity=K", "a K-ary tree, filled level by level", false, tree},
    {"regular", "regular:n=N,d=D", "every vertex has D neighbours", true, regular},
    {"gnp", "gnp:n=N,p=P", "each pair joined with probability P", true, gnp},
    {"geometric", "geometric:n=N,r=R", "points in the unit square, joined within distance R", true, geometric},
    {"scale-free", "scale-free:n=N,m=M", "each new vertex joins M others, favouring high degrees", true, scale_free},
    {"lift", "lift:k=K,of=GRAPH", "a covering graph, with K copies of each vertex and its ports", false, lift},
    {"gadget", "gadget:n=N,d=D", "a bipartite gadget for the hardcore lower bound [k=1,depth=0]", true, gadget},
    {"gadget-lift", "gadget-lift:m=M,n=N,d=D", "M copies of that gadget around an even cycle", true, gadget_lift},
    {"gadget-420", "gadget-420", "30 small gadgets whose phases alternate around a cycle", false, fixed_gadgets},
    {"tube", "tube:m=M,n=N", "a ring of M layers of N, where independent sets need the diameter [88,64,d=6]", true, tube},
  };
  // clang-format on
  return all;
}

const Generator* find_generator(std::string_view spec) {
  const auto found = std::ranges::find(generators(), Spec(spec).name(), &Generator::name);
  return found == generators().end() ? nullptr : &*found;
}

Graph generate_graph(std::string_view spec, Monitor& monitor, GraphLimits limits) {
  const GraphSpec parsed{Spec(spec), limits};
  if (const Generator* generator = find_generator(spec)) return generator->make(parsed, monitor);
  std::vector<std::string> names;
  for (const Generator& generator : generators()) names.emplace_back(generator.name);
  const std::string advice = suggestion(parsed.name(), names);
  parsed.fail("no such file or generator" +
              (advice.empty() ? "; the generators are " + join(names, ", ") : advice));
}

std::string generator_help() {
  std::string help = "Generators:\n";
  for (const Generator& generator : generators()) {
    help += fmt::format("  {:<25}{}{}\n", generator.usage, generator.summary,
                        generator.random ? " [seed=0]" : "");
  }
  return help;
}

}  // namespace locus
