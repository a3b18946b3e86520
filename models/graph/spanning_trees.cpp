#include "locus/models/graph/spanning_trees.hpp"

#include <Eigen/OrderingMethods>
#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>
#include <cmath>
#include <numbers>

#include "locus/models/graph/properties.hpp"

// Think of the edges as conductances. Removing a vertex whose conductances sum to W, and joining
// each two of its neighbours by w·w'/W, divides the weighted number of spanning trees by W. This
// is Gaussian elimination on the Laplacian without a subtraction, so doubles lose no digits to
// cancellation. The same steps modulo enough primes give the exact number.

namespace locus {
namespace {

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

std::optional<Plan> plan_removals(const Graph& graph) {
  if (graph.vertex_count() > most_ordered_vertices || graph.edge_count() > most_ordered_edges) {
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
    if (plan.steps > most_steps) return std::nullopt;
    for (std::uint32_t place = 0; place < neighbours.size(); ++place) {
      plan.removals[neighbours[place]].earlier.emplace_back(turn, place);
    }
    // The first neighbour inherits the others, and hands them on when its own turn comes.
    std::vector<Vertex>& heir = plan.removals[neighbours[0]].neighbours;
    heir.insert(heir.end(), neighbours.begin() + 1, neighbours.end());
  }
  return plan;
}

struct Reals {
  using Number = double;
  static double multiply_add(double a, double b, double c) { return a * b + c; }
  static double inverse(double a) { return 1 / a; }
};

struct Residues {
  using Number = std::uint64_t;
  /// Below 2^32, so that no product overflows.
  Number prime;

  Number multiply_add(Number a, Number b, Number c) const { return (a * b + c) % prime; }
  /// By Fermat's little theorem. Zero for zero.
  Number inverse(Number a) const {
    Number result = 1;
    for (Number exponent = prime - 2; exponent > 0; exponent /= 2, a = a * a % prime) {
      if (exponent % 2 == 1) result = result * a % prime;
    }
    return result;
  }
};

/// The sum W at each removal. Their product is the number of spanning trees.
template <class Field, class Number = typename Field::Number>
std::vector<Number> pivots(const Plan& plan, const Field& field, Monitor& monitor) {
  const std::size_t n = plan.removals.size();
  std::vector<std::vector<Number>> conductances(n);
  std::vector<Number> sums(n - 1);
  std::vector<Number> inverses(n);
  std::vector<Number> towards(n);
  for (std::size_t turn = 0; turn + 1 < n; ++turn) {
    if (turn % 64 == 0) monitor.check();
    const Removal& removal = plan.removals[turn];
    for (const Vertex other : removal.original) towards[other] = 1;
    for (const auto& [gone, place] : removal.earlier) {
      const std::vector<Vertex>& others = plan.removals[gone].neighbours;
      const std::vector<Number>& weights = conductances[gone];
      const Number share = field.multiply_add(weights[place], inverses[gone], 0);
      for (std::size_t k = place + 1; k < others.size(); ++k) {
        towards[others[k]] = field.multiply_add(share, weights[k], towards[others[k]]);
      }
    }
    conductances[turn].reserve(removal.neighbours.size());
    for (const Vertex other : removal.neighbours) {
      sums[turn] = field.multiply_add(towards[other], 1, sums[turn]);
      conductances[turn].push_back(std::exchange(towards[other], 0));
    }
    inverses[turn] = field.inverse(sums[turn]);
  }
  return sums;
}

std::uint64_t prime_below(std::uint64_t number) {
  while (true) {
    --number;
    std::uint64_t divisor = 2;
    while (divisor * divisor <= number && number % divisor != 0) ++divisor;
    if (divisor * divisor > number) return number;
  }
}

/// By the Chinese remainder theorem, from primes above 2^30.
std::string exact_count(const Plan& plan, int primes, Monitor& monitor) {
  boost::multiprecision::cpp_int count = 0;
  boost::multiprecision::cpp_int modulus = 1;
  for (Residues field{std::uint64_t{1} << 31U}; primes > 0;) {
    field.prime = prime_below(field.prime);
    std::uint64_t residue = 1;
    for (const std::uint64_t sum : pivots(plan, field, monitor)) {
      residue = field.multiply_add(residue, sum, 0);
    }
    // A sum that this prime divides has no inverse, so the residue means nothing.
    if (residue == 0) continue;
    const std::uint64_t gap = residue + field.prime - integer_modulus(count, field.prime);
    count +=
        modulus * field.multiply_add(gap, field.inverse(integer_modulus(modulus, field.prime)), 0);
    modulus *= field.prime;
    --primes;
  }
  return count.str();
}

}  // namespace

SpanningTrees count_spanning_trees(const Graph& graph, Monitor& monitor) {
  if (find_components(graph).sizes.size() != 1) return {-INFINITY, "0"};
  if (graph.edge_count() + 1 == graph.vertex_count()) return {0, "1"};
  const auto plan = plan_removals(graph);
  if (!plan) return {};
  double log_count = 0;
  for (const double sum : pivots(*plan, Reals{}, monitor)) log_count += std::log(sum);
  const int primes = static_cast<int>((log_count / std::numbers::ln2 + 1) / 30) + 1;
  if (primes * plan->steps > most_steps / 2) return {log_count, std::nullopt};
  return {log_count, exact_count(*plan, primes, monitor)};
}

}  // namespace locus
