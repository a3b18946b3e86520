#include "locus/models/exact/dimers.hpp"

#include <algorithm>
#include <boost/multiprecision/cpp_bin_float.hpp>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "locus/models/base/error.hpp"
#include "locus/models/base/random.hpp"
#include "locus/models/base/residues.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/exact/double_double.hpp"
#include "locus/models/exact/embedding.hpp"
#include "locus/models/exact/skew_factors.hpp"
#include "locus/models/exact/twin.hpp"
#include "locus/models/graph/properties.hpp"

namespace locus {

/// Modulo a prime, one pivot is as good as another.
static int exponent_of(Residue number) {
  return number.value == 0 ? no_exponent : 0;
}

namespace {

template <unsigned Bits>
using LongReal = boost::multiprecision::number<
    boost::multiprecision::cpp_bin_float<Bits, boost::multiprecision::digit_base_2>,
    boost::multiprecision::et_off>;

/// How far the twins may differ.
constexpr double log_z_tolerance = 1e-10;
constexpr double probability_tolerance = 1e-12;

/// Rough, for one elimination. Planar graphs have separators of √n vertices, whence the power.
double seconds_for(double vertices, double bits) {
  return 1e-7 * std::pow(vertices, 1.5) * std::max(1.0, std::pow(bits / 48, 1.7));
}

std::string obstacle_at(double vertices, double bits, const EliminationOptions& options) {
  const double bytes = vertices * (600 + 4 * std::log2(vertices + 1) * (bits / 4 + 16));
  const bool is_large = bytes > static_cast<double>(options.memory);
  if (!is_large && seconds_for(vertices, bits) <= options.seconds) return "";
  return fmt::format("a Pfaffian of {} rows, in numbers of {} bits, is past {}",
                     with_commas(static_cast<std::uint64_t>(vertices)), bits,
                     is_large ? "--memory" : "--budget");
}

/// The first result that `attempt(Real())` gives, for longer and longer Reals.
template <class Attempt>
auto with_enough_bits(std::size_t vertices, const EliminationOptions& options,
                      const Attempt& attempt) {
  const auto run = [&](const auto& zero, double bits) {
    const std::string obstacle = obstacle_at(static_cast<double>(vertices), bits, options);
    if (!obstacle.empty()) throw Refusal("{}", obstacle);
    return attempt(zero);
  };
  auto result = run(0.0, std::numeric_limits<double>::digits);
  if (!result) result = run(DoubleDouble(), DoubleDouble::bits);
  if (!result) result = run(LongReal<256>(), 256);
  if (!result) result = run(LongReal<768>(), 768);
  if (!result) result = run(LongReal<2048>(), 2048);
  if (!result) throw Refusal("the Pfaffian's terms cancel in more than 2,048 bits");
  return std::move(*result);
}

/// Some of the vertices, numbered anew in their order.
struct Part {
  Graph graph;
  /// What each vertex and arc is in the whole.
  std::vector<Vertex> vertices;
  std::vector<Arc> arcs;

  Part(const Graph& whole, std::vector<Vertex> sorted) : vertices(std::move(sorted)) {
    std::vector<Edge> edges;
    for (Vertex i = 0; i < vertices.size(); ++i) {
      for (Arc arc = whole.first_arc(vertices[i]); arc < whole.first_arc(vertices[i] + 1); ++arc) {
        const auto other = std::ranges::lower_bound(vertices, whole.head(arc));
        if (other == vertices.end() || *other != whole.head(arc)) continue;
        arcs.push_back(arc);
        if (*other > vertices[i])
          edges.push_back({i, static_cast<Vertex>(other - vertices.begin())});
      }
    }
    graph = Graph(static_cast<Vertex>(vertices.size()), edges);
  }
};

std::vector<Vertex> all_vertices(const Graph& graph) {
  std::vector<Vertex> vertices(graph.vertex_count());
  std::iota(vertices.begin(), vertices.end(), 0);
  return vertices;
}

template <class Number, class EntryOf>
SkewFactors<Number> factorise(const Graph& graph, bool keeps_rows, Monitor& monitor,
                              const EntryOf& entry_of) {
  std::vector<typename SkewFactors<Number>::Row> rows(graph.vertex_count());
  for (Arc arc = 0; arc < graph.arc_count(); ++arc) {
    rows[graph.tail(arc)].push_back({graph.head(arc), entry_of(arc)});
  }
  return {std::move(rows), keeps_rows, monitor};
}

/// Kasteleyn's matrix of a part. Each twin scales every vertex's row and column by a number of its
/// own. That changes no probability, and makes all rounding differ.
template <class Real>
class TwinMatrix {
 public:
  using Number = Twin<Real>;

  TwinMatrix(const PlanarDimers& dimers, const Part& part) : graph_(part.graph) {
    Random random(0);
    for (Vertex v = 0; v < graph_.vertex_count(); ++v) {
      scales_.push_back({Real(1 + random.uniform() / 4), Real(1 + random.uniform() / 4)});
    }
    for (Arc arc = 0; arc < graph_.arc_count(); ++arc) {
      const Number entry = Number::exp(dimers.log_weights[dimers.graph.edge_of(part.arcs[arc])]) *
                           (scales_[graph_.tail(arc)] * scales_[graph_.head(arc)]);
      entries_.push_back(dimers.is_forward[part.arcs[arc]] ? entry : -entry);
    }
  }

  const Number& entry(Arc arc) const { return entries_[arc]; }

  /// Nothing if it looks singular, or if a double might underflow in both twins alike.
  std::optional<SkewFactors<Number>> factors(bool keeps_rows, Monitor& monitor) const {
    const auto is_extreme = [](const Number& number) {
      if constexpr (sizeof(Real) <= sizeof(DoubleDouble)) {
        const double size = std::abs(static_cast<double>(number.first));
        return std::isnan(size) || size < 1e-60 || size > 1e60;
      }
      return false;
    };
    if (std::ranges::any_of(entries_, is_extreme)) return std::nullopt;
    auto result =
        factorise<Number>(graph_, keeps_rows, monitor, [&](Arc arc) { return entry(arc); });
    if (result.is_singular() ||
        std::ranges::any_of(result.pivots(), is_extreme, &SkewFactors<Number>::Pivot::value)) {
      return std::nullopt;
    }
    return result;
  }

  std::optional<double> log_pfaffian(Monitor& monitor) const {
    const auto found = factors(false, monitor);
    if (!found) return std::nullopt;
    long double sum = 0;
    double gap = 0;
    for (const auto& pivot : found->pivots()) {
      const Number plain = pivot.value * inverse_of(scales_[pivot.u] * scales_[pivot.v]);
      sum += log_size(plain.first);
      gap += log_size(plain.first / plain.second);
    }
    if (std::abs(gap) <= log_z_tolerance) return static_cast<double>(sum);
    return std::nullopt;
  }

 private:
  const Graph& graph_;
  std::vector<Number> scales_;
  std::vector<Number> entries_;
};

/// A few vertices whose removal tends to halve a connected graph: the middle layer of a search.
std::vector<Vertex> separator_of(const Graph& graph) {
  constexpr Vertex few = 12;
  std::vector<Vertex> order = all_vertices(graph);
  if (order.size() <= few) return order;
  const Vertex hub = std::ranges::max(order, {}, [&](Vertex v) { return graph.degree(v); });
  std::vector<std::uint32_t> distance;
  for (int search = 0; search < 2; ++search) {
    order = {order.back()};
    distance.assign(graph.vertex_count(), unreached);
    distance[order[0]] = 0;
    walk_outwards(graph, order, distance);
  }
  const std::uint32_t middle = distance[order[order.size() / 2]];
  std::erase_if(order, [&](Vertex v) { return distance[v] != middle; });
  order.resize(
      std::min<std::size_t>(order.size(), few + 3 * std::lround(std::sqrt(distance.size()))));
  if (graph.degree(hub) > few) order.push_back(hub);
  return order;
}

/// The entries of K⁻¹ between some vertices, as matched pairs of them leave the graph.
template <class Number>
class ShrinkingInverse {
 public:
  using Column = std::vector<Number>;

  ShrinkingInverse(SkewFactors<Number> factors, const std::vector<bool>& wanted)
      : factors_(std::move(factors)), places_(wanted.size()), solution_(wanted.size()) {
    factors_.restrict_to(wanted);
    for (Vertex v = 0; v < wanted.size(); ++v) {
      places_[v] = wanted_.size();
      if (wanted[v]) wanted_.push_back(v);
    }
  }

  std::size_t place(Vertex v) const { return places_[v]; }

  Column column(Vertex v) {
    for (const auto& pivot : factors_.pivots()) solution_[pivot.u] = solution_[pivot.v] = {};
    solution_[v] = {1, 1};
    factors_.solve(solution_);
    Column entries;
    for (const Vertex row : wanted_) entries.push_back(solution_[row]);
    for (const auto& [one, other] : removed_) {
      const Number minus = -other[place(v)];
      for (std::size_t i = 0; i < entries.size(); ++i) {
        entries[i] = entries[i] + (one[i] * minus + other[i] * one[place(v)]);
      }
    }
    return entries;
  }

  /// Removes u and the vertex whose column this is.
  void remove(Vertex u, Column partner) {
    const Number inverse = inverse_of(partner[place(u)]);
    for (Number& entry : partner) entry = entry * inverse;
    Column own = column(u);
    removed_.emplace_back(std::move(own), std::move(partner));
  }

 private:
  SkewFactors<Number> factors_;
  std::vector<Vertex> wanted_;
  std::vector<std::size_t> places_;
  Column solution_;
  std::vector<std::pair<Column, Column>> removed_;
};

/// Draws a partner for each of these vertices, and returns the arcs to them. Nothing if the numbers
/// are too short. A vertex keeps its coin for the next attempt, so starting again adds no bias.
template <class Real>
std::optional<std::vector<Arc>> match(const PlanarDimers& dimers, const Part& part,
                                      const std::vector<Vertex>& vertices, RandomStream stream,
                                      Monitor& monitor) {
  const Graph& graph = part.graph;
  const TwinMatrix<Real> matrix(dimers, part);
  auto factors = matrix.factors(true, monitor);
  if (!factors) return std::nullopt;
  std::vector<bool> is_open(graph.vertex_count());
  for (const Vertex v : vertices) {
    is_open[v] = true;
    for (const Vertex u : graph.neighbours(v)) is_open[u] = true;
  }
  ShrinkingInverse<Twin<Real>> inverse(std::move(*factors), is_open);
  std::vector<Arc> arcs;
  for (const Vertex v : vertices) {
    if (!is_open[v]) continue;
    monitor.check();
    auto column = inverse.column(v);
    stream.variable = part.vertices[v];
    double left = stream.at(0).uniform();
    std::optional<Arc> chosen;
    for (Arc arc = graph.first_arc(v); arc < graph.first_arc(v + 1); ++arc) {
      if (!is_open[graph.head(arc)]) continue;
      const Twin<Real> twins = matrix.entry(arc) * column[inverse.place(graph.head(arc))];
      const auto probability = static_cast<double>(twins.first);
      const double gap = std::abs(probability - static_cast<double>(twins.second));
      if (std::isnan(gap) || gap > probability_tolerance) return std::nullopt;
      if (left < 0 || probability <= probability_tolerance) continue;
      chosen = arc;
      left -= probability;
    }
    if (!chosen) return std::nullopt;
    arcs.push_back(*chosen);
    is_open[v] = is_open[graph.head(*chosen)] = false;
    inverse.remove(graph.head(*chosen), std::move(column));
  }
  return arcs;
}

/// Whether it takes an odd number of swaps to sort the pivots' vertices.
bool is_odd_order(const SkewFactors<Residue>& factors) {
  std::vector<Vertex> order;
  for (const auto& pivot : factors.pivots()) order.insert(order.end(), {pivot.u, pivot.v});
  bool is_odd = false;
  for (Vertex i = 0; i < order.size(); ++i) {
    for (; order[i] != i; is_odd = !is_odd) std::swap(order[i], order[order[i]]);
  }
  return is_odd;
}

}  // namespace

std::string PlanarDimers::obstacle(double vertices, const EliminationOptions& options) {
  return obstacle_at(vertices, std::numeric_limits<double>::digits, options);
}

double PlanarDimers::log_z(const EliminationOptions& options, Monitor& monitor) const {
  const Part whole(graph, all_vertices(graph));
  bool has_matching = false;
  return with_enough_bits(
      graph.vertex_count(), options, [&]<class Real>(const Real&) -> std::optional<double> {
        const auto result = TwinMatrix<Real>(*this, whole).log_pfaffian(monitor);
        // No length of numbers tells a zero from rounding.
        has_matching = has_matching || result || has_perfect_matching(graph);
        return has_matching ? result : log_zero;
      });
}

std::optional<std::string> PlanarDimers::digits(double log_count, const EliminationOptions& options,
                                                Monitor& monitor) const {
  constexpr double most_seconds = 10;
  if (log_count == log_zero) return "0";
  if (residues_needed(log_count) * seconds_for(graph.vertex_count(), 31) >
      std::min(options.seconds, most_seconds)) {
    return std::nullopt;
  }
  return digits_from_residues(log_count, options.threads, [&](Residue one) {
    const auto factors = factorise<Residue>(graph, false, monitor,
                                            [&](Arc arc) { return is_forward[arc] ? one : -one; });
    if (factors.is_singular()) return Residue{0, one.prime};
    Residue product = is_odd_order(factors) ? -one : one;
    for (const auto& pivot : factors.pivots()) product = product * pivot.value;
    return product;
  });
}

// Once a separator is matched, what is left falls into parts that are independent.
std::vector<bool> PlanarDimers::sample(std::uint64_t seed, std::uint32_t index,
                                       const EliminationOptions& options, Monitor& monitor) const {
  std::vector<bool> is_in(graph.edge_count());
  std::vector<bool> is_matched(graph.vertex_count());
  std::vector<std::vector<Vertex>> open{all_vertices(graph)};
  for (double matched = 0; !open.empty();) {
    const Part part(graph, std::move(open.back()));
    open.pop_back();
    if (const Components components = find_components(part.graph); components.sizes.size() != 1) {
      const std::size_t first = open.size();
      open.resize(first + components.sizes.size());
      for (Vertex v = 0; v < part.vertices.size(); ++v) {
        open[first + components.of_vertex[v]].push_back(part.vertices[v]);
      }
      continue;
    }
    const std::vector<Vertex> separator = separator_of(part.graph);
    for (const Arc arc :
         with_enough_bits(part.vertices.size(), options, [&]<class Real>(const Real&) {
           return match<Real>(*this, part, separator, {seed, index}, monitor);
         })) {
      const Arc whole = part.arcs[arc];
      is_in[graph.edge_of(whole)] = is_matched[graph.tail(whole)] = is_matched[graph.head(whole)] =
          true;
      matched += 2;
    }
    monitor.progress("vertices matched", matched, graph.vertex_count());
    std::erase_if(open.emplace_back(part.vertices), [&](Vertex v) { return bool{is_matched[v]}; });
  }
  return is_in;
}

}  // namespace locus
