#include "locus/models/exact/planar_model.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <optional>
#include <span>
#include <utility>

#include "locus/models/base/error.hpp"
#include "locus/models/base/random.hpp"
#include "locus/models/base/text.hpp"
#include "locus/models/exact/embedding.hpp"
#include "locus/models/graph/properties.hpp"

namespace locus {
namespace {

/// Past this, not even the test of planarity is quick.
constexpr Variable most_planar_variables = 500'000;

bool is_matching(const Instance& instance) {
  return instance.parameters.family == Family::perfect_matching;
}

/// The weight depends only on whether the two spins agree.
bool is_coupling(const Table& table) {
  if (table.arity() != 2 || table.domain(0) != 2 || table.domain(1) != 2) return false;
  const auto at = [&](Value a, Value b) { return table.log_weight(table.pair_entry(a, b)); };
  return !table.has_zero() && at(0, 0) == at(1, 1) && at(0, 1) == at(1, 0);
}

bool is_free(const Model& model, Variable v) {
  return model.factors_of(v).empty();
}

/// A field is a coupling to a ghost: a last vertex, whose value is 0. Nothing for other models.
std::optional<Graph> spin_graph(const Model& model) {
  if (!std::ranges::all_of(model.tables(), is_coupling)) return std::nullopt;
  const Vertex ghost = model.variable_count();
  std::vector<Edge> edges;
  edges.reserve(model.factor_count());
  for (Factor f = 0; f < model.factor_count(); ++f) {
    edges.push_back({model.scope(f)[0], model.scope(f)[1]});
  }
  for (Variable v = 0; v < ghost; ++v) {
    if (is_free(model, v)) continue;
    if (model.unary(v).has_zero()) return std::nullopt;
    if (model.unary(v).log_weight(0) != model.unary(v).log_weight(1)) edges.push_back({v, ghost});
  }
  return Graph(ghost + 1, edges);
}

/// The vertices that no edge covers for certain, with the edges that may yet be in. Those keep
/// their order, and their variables go to `variables`.
Graph unmatched_graph(const Instance& instance, std::vector<Variable>& variables) {
  constexpr Vertex covered = ~Vertex{0};
  std::vector<Vertex> numbers(instance.graph.vertex_count());
  const std::vector<Edge>& all = instance.variable_edges;
  bool has_clash = false;
  for (Variable v = 0; v < all.size(); ++v) {
    if (instance.model.unary(v).allows(0)) continue;
    for (const Vertex end : {all[v].from, all[v].to}) {
      has_clash |= std::exchange(numbers[end], covered) == covered;
    }
  }
  if (has_clash) return {1, {}};
  Vertex count = 0;
  for (Vertex& number : numbers) number = number == covered ? covered : count++;
  std::vector<Edge> edges;
  for (Variable v = 0; v < all.size(); ++v) {
    const Edge edge{numbers[all[v].from], numbers[all[v].to]};
    if (!instance.model.unary(v).allows(1) || edge.from == covered || edge.to == covered) continue;
    edges.push_back(edge);
    variables.push_back(v);
  }
  return {count, edges};
}

std::optional<Graph> base_graph(const Instance& instance, std::vector<Variable>& variables) {
  if (instance.is_spanning_tree() || instance.model.is_plainly_unsatisfiable()) return std::nullopt;
  return is_matching(instance) ? unmatched_graph(instance, variables) : spin_graph(instance.model);
}

/// Fisher's graph. The edges whose ends disagree cross each face's rim an even number of times. So
/// each arc gets a triangle in its face, with one corner joined across the edge and two to the
/// triangles beside it. One or three of those joins are in, and the rest then match in one way.
/// The corner of an arc that is joined across has that arc's number.
Graph fisher_graph(const Graph& graph, const Faces& faces) {
  std::vector<Edge> edges;
  Vertex count = graph.arc_count();
  for (const std::vector<Arc>& face : faces) {
    for (std::size_t i = 0; i < face.size(); ++i) {
      const Arc arc = face[i];
      if (arc < graph.reverse(arc)) edges.push_back({arc, graph.reverse(arc)});
      // The two outer corners of the row are left out, as if they were matched already.
      if (i > 0) {
        edges.insert(edges.end(), {{count - 1, count}, {arc, count}});
        ++count;
      }
      if (i + 1 == face.size()) continue;
      if (i > 0) edges.push_back({count - 1, count});
      edges.push_back({arc, count++});
    }
  }
  return {count, edges};
}

std::uint32_t edge_between(const Graph& graph, Vertex from, Vertex to) {
  return graph.edge_of(*graph.find_arc(from, to));
}

double log_sum(const Table& unary) {
  const std::span<const double> weights = unary.relatives();
  return unary.log_max() + std::log(std::accumulate(weights.begin(), weights.end(), 0.0));
}

Value draw_alone(const Table& unary, Random random) {
  double left = random.uniform() * std::exp(log_sum(unary) - unary.log_max());
  Value value = 0;
  for (Value next = 0; next < unary.entry_count() && left >= 0; ++next) {
    if (unary.allows(next)) value = next;
    left -= unary.relative(next);
  }
  return value;
}

Faces faces_or_refuse(const Graph& graph, bool has_ghost) {
  std::optional<Faces> faces = planar_faces(graph);
  if (faces) return std::move(*faces);
  throw Refusal("the graph is not planar{}",
                has_ghost ? ", with one more vertex joined to all that have a field" : "");
}

}  // namespace

bool PlanarModel::takes(const Instance& instance) {
  if (instance.model.variable_count() > most_planar_variables) return false;
  std::vector<Variable> variables;
  const std::optional<Graph> graph = base_graph(instance, variables);
  return graph && planar_faces(*graph);
}

PlanarModel::PlanarModel(const Instance& instance, const EliminationOptions& options)
    : instance_(instance), options_(options) {
  std::optional<Graph> graph = base_graph(instance, variables_);
  if (!graph) throw Refusal("it takes only perfect matchings and Ising models");
  base_ = std::move(*graph);
  const std::string obstacle = PlanarDimers::obstacle(
      is_matching(instance) ? base_.vertex_count() : 2.5 * base_.arc_count(), options);
  if (!obstacle.empty()) throw Refusal("{}", obstacle);
  is_matching(instance) ? link_matchings() : link_spins();
  dimers_.is_forward = kasteleyn_arcs(dimers_.graph, faces_or_refuse(dimers_.graph, false));
}

void PlanarModel::link_matchings() {
  dimers_.graph = base_;
  dimers_.log_weights.resize(base_.edge_count());
}

void PlanarModel::link_spins() {
  const Model& model = instance_.model;
  const Vertex ghost = model.variable_count();
  dimers_.graph = fisher_graph(base_, faces_or_refuse(base_, base_.degree(ghost) > 0));
  dimers_.log_weights.resize(dimers_.graph.edge_count());
  crossings_.resize(base_.edge_count());
  long double sum = model.log_constant();
  const auto couple = [&](Vertex from, Vertex to, double equal, double unequal) {
    const Arc arc = *base_.find_arc(from, to);
    const std::uint32_t crossing = edge_between(dimers_.graph, arc, base_.reverse(arc));
    crossings_[base_.edge_of(arc)] = crossing;
    dimers_.log_weights[crossing] = equal - unequal;
    sum += unequal;
  };
  for (Factor f = 0; f < model.factor_count(); ++f) {
    const Table& table = model.table(f);
    couple(model.scope(f)[0], model.scope(f)[1], table.log_weight(table.pair_entry(0, 0)),
           table.log_weight(table.pair_entry(0, 1)));
  }
  // A matching stands for two states of each component, but for one of the ghost's.
  std::size_t flips = find_components(base_).sizes.size() - 1;
  for (Variable v = 0; v < ghost; ++v) {
    const Table& unary = model.unary(v);
    if (is_free(model, v)) {
      sum += log_sum(unary);
      --flips;
    } else if (base_.find_arc(v, ghost)) {
      couple(v, ghost, unary.log_weight(0), unary.log_weight(1));
    } else {
      sum += unary.log_weight(0);
    }
  }
  log_factor_ = static_cast<double>(sum) + static_cast<double>(flips) * std::numbers::ln2;
}

double PlanarModel::log_z(Monitor& monitor) const {
  return log_factor_ + dimers_.log_z(options_, monitor);
}

ExactCount PlanarModel::count(Monitor& monitor) const {
  ExactCount result{"pfaffian", counted(dimers_.graph.vertex_count(), "row"), log_z(monitor)};
  if (!is_matching(instance_)) return result;
  result.digits = dimers_.digits(result.log_z, options_, monitor);
  if (result.digits == "1") result.log_z = 0;
  return result;
}

State PlanarModel::sample(std::uint64_t seed, std::uint32_t index, Monitor& monitor) const {
  const std::vector<bool> is_in = dimers_.sample(seed, index, options_, monitor);
  if (!is_matching(instance_)) return spins_of(is_in, seed, index);
  State state(instance_.model.variable_count());
  for (Variable v = 0; v < state.size(); ++v) state[v] = instance_.model.unary(v).allows(0) ? 0 : 1;
  for (std::size_t edge = 0; edge < is_in.size(); ++edge)
    state[variables_[edge]] = is_in[edge] ? 1 : 0;
  return state;
}

State PlanarModel::spins_of(const std::vector<bool>& is_in, std::uint64_t seed,
                            std::uint32_t index) const {
  const Vertex ghost = instance_.model.variable_count();
  State state(base_.vertex_count(), max_domain);
  for (Vertex root = ghost + 1; root-- > 0;) {
    if (state[root] != max_domain) continue;
    // Step 0 is the dimers'.
    state[root] =
        root == ghost ? 0 : draw_alone(instance_.model.unary(root), Random(seed, index, root, 1));
    for (std::vector<Vertex> open{root}; !open.empty();) {
      const Vertex v = open.back();
      open.pop_back();
      for (Arc arc = base_.first_arc(v); arc < base_.first_arc(v + 1); ++arc) {
        if (state[base_.head(arc)] != max_domain) continue;
        state[base_.head(arc)] = is_in[crossings_[base_.edge_of(arc)]] ? state[v] : 1 - state[v];
        open.push_back(base_.head(arc));
      }
    }
  }
  state.pop_back();
  return state;
}

}  // namespace locus
