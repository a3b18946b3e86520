#include "locus/protocols/classic/catalog.hpp"

#include <algorithm>

#include "locus/protocols/classic/algorithms.hpp"

namespace locus {
namespace {

template <auto Make>
std::shared_ptr<const Protocol> without_parameters(const Spec& spec, const Graph& graph) {
  spec.allow({});
  if constexpr (requires { Make(graph); }) {
    return Make(graph);
  } else {
    return Make();
  }
}

std::shared_ptr<const Protocol> make_gather(const Spec& spec, const Graph& graph) {
  spec.allow({"radius"});
  const std::uint64_t radius = spec.count("radius");
  if (radius > ~std::uint32_t{0}) spec.fail("the radius is too large");
  return classic::gather(graph, static_cast<std::uint32_t>(radius));
}

constexpr std::array<Classic, 13> catalog{{
    {"flood", "spreads the root's input, or 1", "that value", "the root's eccentricity", "flood",
     Classic::root | Classic::inputs, without_parameters<classic::flood>, 1, true},
    {"echo", "counts the vertices with a wave and its echo", "the size of its component",
     "O(diameter)", "size", Classic::root, without_parameters<classic::echo>, 3},
    {"bfs", "builds a breadth-first tree", "its distance from the root", "the root's eccentricity",
     "bfs", Classic::root, without_parameters<classic::bfs>, 1, true},
    {"async-bfs", "the same in event style, by Bellman-Ford", "its distance from the root", "O(n)",
     "bfs", Classic::root, without_parameters<classic::async_bfs>, 1, true},
    {"leader", "elects the largest identifier in each component", "1 for a leader, else 0",
     "O(diameter)", "leader", Classic::ids, without_parameters<classic::leader>, 3},
    {"gather:radius=R", "collects all that R rounds can show", "the edges seen, as pairs of ids",
     "at most R", "gather", Classic::ids | Classic::whole_graph, make_gather},
    {"cole-vishkin", "3-colours paths, cycles and trees", "its colour", "log* n + O(1)",
     "coloring:q=3", Classic::ids | Classic::whole_graph,
     without_parameters<classic::cole_vishkin>},
    {"linial", "colours with Δ + 1 colours, deterministically", "its colour", "O(log* n + Δ²)",
     "coloring", Classic::ids, without_parameters<classic::linial>},
    {"random-coloring", "colours with Δ + 1 colours, by random trials", "its colour", "O(log n)",
     "coloring", 0, without_parameters<classic::random_coloring>},
    {"luby-mis", "finds a maximal independent set", "1 for a member, else 0", "O(log n)", "mis", 0,
     without_parameters<classic::luby_mis>, 0, true},
    {"maximal-matching", "finds a maximal matching", "its partner's port, or -1", "O(log n)",
     "maximal-matching", 0, without_parameters<classic::maximal_matching>},
    {"mst", "finds a minimum spanning forest", "its ports in the forest", "O(n log n)", "mst",
     Classic::ids | Classic::weights, without_parameters<classic::mst>, 30},
    {"mix", "exchanges 32-bit numbers, for benchmarks", "its last number", "--iterations, or 10",
     "mix", Classic::iterations, without_parameters<classic::mix>, 0, true},
}};

}  // namespace

std::string Classic::checker_for(const Spec& spec) const {
  return std::string(checker) + (spec.argument().empty() ? "" : ":" + spec.argument());
}

std::span<const Classic> classics() {
  return catalog;
}

const Classic* find_classic(std::string_view name) {
  const auto found = std::ranges::find(catalog, name, &Classic::name);
  return found == catalog.end() ? nullptr : &*found;
}

std::vector<bool> choose_roots(const Graph& graph, Vertex chosen) {
  std::vector<bool> roots(graph.vertex_count());
  std::vector<bool> reached(graph.vertex_count());
  std::vector<Vertex> stack;
  const auto plant = [&](Vertex root) {
    if (root >= graph.vertex_count() || reached[root]) return;
    roots[root] = reached[root] = true;
    for (stack.push_back(root); !stack.empty();) {
      const Vertex v = stack.back();
      stack.pop_back();
      for (const Vertex u : graph.neighbours(v)) {
        if (!reached[u]) stack.push_back(u);
        reached[u] = true;
      }
    }
  };
  plant(chosen);
  for (Vertex v = 0; v < graph.vertex_count(); ++v) plant(v);
  return roots;
}

bool has_no_root(const Problem& problem) {
  return !problem.roots.empty() &&
         std::find(problem.roots.begin(), problem.roots.end(), true) == problem.roots.end();
}

}  // namespace locus
