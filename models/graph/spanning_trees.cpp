#include "locus/models/graph/spanning_trees.hpp"

#include <Eigen/OrderingMethods>
#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "locus/models/base/error.hpp"
#include "locus/models/base/residues.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/graph/properties.hpp"

// Think of the edges as conductances. Removing a vertex whose conductances sum to W, and joining
// each two of its neighbours by w·w'/W, divides the weighted number of spanning trees by W. This
// is Gaussian elimination on the Laplacian without a subtraction, so doubles lose no digits to
// cancellation. The same steps modulo enough primes give the exact number.

namespace locus {
namespace {

// Each for one second.
constexpr Vertex most_ordered_vertices = 50'000;
constexpr std::uint32_t most_ordered_edges = 500'000;
constexpr double most_steps = 4e8;

/// A vertex at the moment of its removal. Vertices are named by their turns.
struct Removal {
  /// Its neighbours at that moment, in order, and those of them that the graph itself gave it.
  std::vector<Vertex> neighbours;
  std::vector<Vertex> original;
  /// The earlier removals that had it as a neighbour, with its place among their neighbours.
  std::vector<std::pair<Vertex, std::uint32_t>> earlier;
};

struct Plan {
  std::vector<Removal> removals;
  double steps = 0;
};

/// Each vertex's turn in an approximate minimum-degree order, which adds few edges.
std::vector<Vertex> removal_turns(const Graph& graph) {
  const auto n = static_cast<int>(graph.vertex_count());
  std::vector<Eigen::Triplet<float>> entries;
  entries.reserve(n + graph.edge_count());
  for (int v = 0; v < n; ++v) entries.emplace_back(v, v, 1);
  for (const Edge& edge : graph.edges()) entries.emplace_back(edge.to, edge.from, 1);
  Eigen::SparseMatrix<float> pattern(n, n);
  pattern.setFromTriplets(entries.begin(), entries.end());
  Eigen::AMDOrdering<int>::PermutationType order;
  Eigen::AMDOrdering<int>()(pattern, order);
  std::vector<Vertex> turns(n);
  for (int turn = 0; turn < n; ++turn) turns[order.indices()[turn]] = turn;
  return turns;
}

std::optional<Plan> plan_removals(const Graph& graph, double seconds) {
  if (graph.vertex_count() > seconds * most_ordered_vertices ||
      graph.edge_count() > seconds * most_ordered_edges) {
    return std::nullopt;
  }
  const std::vector<Vertex> turns = removal_turns(graph);
  Plan plan{std::vector<Removal>(turns.size())};
  for (const Edge& edge : graph.edges()) {
    const auto [first, second] = std::minmax(turns[edge.from], turns[edge.to]);
    plan.removals[first].original.push_back(second);
  }
  // The last vertex stays.
  for (Vertex turn = 0; turn + 1 < turns.size(); ++turn) {
    Removal& removal = plan.removals[turn];
    std::vector<Vertex>& neighbours = removal.neighbours;
    neighbours.insert(neighbours.end(), removal.original.begin(), removal.original.end());
    std::ranges::sort(neighbours);
    neighbours.erase(std::unique(neighbours.begin(), neighbours.end()), neighbours.end());
    const auto degree = static_cast<double>(neighbours.size());
    // The constant stands for a division modulo a prime.
    plan.steps += degree * degree / 2 + 100;
    if (plan.steps > seconds * most_steps) return std::nullopt;
    for (std::uint32_t place = 0; place < neighbours.size(); ++place) {
      plan.removals[neighbours[place]].earlier.emplace_back(turn, place);
    }
    // The first neighbour inherits the others, and hands them on when its own turn comes.
    std::vector<Vertex>& heir = plan.removals[neighbours[0]].neighbours;
    heir.insert(heir.end(), neighbours.begin() + 1, neighbours.end());
  }
  return plan;
}

double inverse_of(double number) {
  return 1 / number;
}

/// The sum W at each removal. Their product is the number of spanning trees.
template <class Number>
std::vector<Number> pivots(const Plan& plan, Number one, Monitor& monitor) {
  const Number zero = one + -one;
  const std::size_t n = plan.removals.size();
  std::vector<std::vector<Number>> conductances(n);
  std::vector<Number> sums(n - 1, zero);
  std::vector<Number> inverses(n);
  std::vector<Number> towards(n, zero);
  for (std::size_t turn = 0; turn + 1 < n; ++turn) {
    if (turn % 64 == 0) monitor.check();
    const Removal& removal = plan.removals[turn];
    for (const Vertex other : removal.original) towards[other] = one;
    for (const auto& [gone, place] : removal.earlier) {
      const std::vector<Vertex>& others = plan.removals[gone].neighbours;
      const std::vector<Number>& weights = conductances[gone];
      const Number share = weights[place] * inverses[gone];
      for (std::size_t k = place + 1; k < others.size(); ++k) {
        towards[others[k]] = share * weights[k] + towards[others[k]];
      }
    }
    conductances[turn].reserve(removal.neighbours.size());
    for (const Vertex other : removal.neighbours) {
      sums[turn] = towards[other] + sums[turn];
      conductances[turn].push_back(std::exchange(towards[other], zero));
    }
    inverses[turn] = inverse_of(sums[turn]);
  }
  return sums;
}

}  // namespace

SpanningTrees count_spanning_trees(const Graph& graph, Monitor& monitor, double seconds) {
  if (find_components(graph).sizes.size() != 1) return {-INFINITY, "0"};
  if (graph.edge_count() + 1 == graph.vertex_count()) return {0, "1"};
  const auto plan = plan_removals(graph, seconds);
  if (!plan) return {};
  double log_count = 0;
  for (const double sum : pivots(*plan, 1.0, monitor)) log_count += std::log(sum);
  if (residues_needed(log_count) * plan->steps > seconds * most_steps / 2)
    return {log_count, std::nullopt};
  // A sum that the prime divides has no inverse. The product is then 0, and is passed over.
  return {log_count, digits_from_residues(log_count, 1, [&](Residue one) {
            Residue product = one;
            for (const Residue sum : pivots(*plan, one, monitor)) product = product * sum;
            return product;
          })};
}

void require_spanning_tree(const Graph& graph) {
  if (const std::size_t parts = find_components(graph).sizes.size(); parts > 1) {
    throw Refusal("the graph has {}, and so no spanning tree", counted(parts, "component"));
  }
}

}  // namespace locus
