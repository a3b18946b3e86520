#include "transitions.hpp"

#include <algorithm>
#include <numeric>

#include "cases.hpp"

namespace locus::test {
namespace {

Matrix identity(std::size_t size, double diagonal = 1) {
  Matrix matrix(size, std::vector<double>(size));
  for (std::size_t i = 0; i < size; ++i) matrix[i][i] = diagonal;
  return matrix;
}

void add_row(std::vector<double>& sum, double scale, const std::vector<double>& row) {
  if (scale == 0) return;
  double* to = sum.data();
  for (const double *from = row.data(), *end = from + row.size(); from != end; ++from) {
    *to++ += scale * *from;
  }
}

void add_matrix(Matrix& sum, double scale, const Matrix& matrix) {
  for (std::size_t i = 0; i < sum.size(); ++i) add_row(sum[i], scale, matrix[i]);
}

Matrix product(const Matrix& left, const Matrix& right) {
  Matrix result = identity(left.size(), 0);
  for (std::size_t i = 0; i < left.size(); ++i) {
    for (std::size_t k = 0; k < left.size(); ++k) add_row(result[i], left[i][k], right[k]);
  }
  return result;
}

/// Variable v takes each value with a probability in proportion to `weight(state with it)`, if that
/// is positive for any; and then keeps it with probability `keep(state with it)`.
template <class Weigh, class Keep>
Matrix one_update(const Model& model, Variable v, const Weigh& weight, const Keep& keep) {
  const std::vector<State> states = all_states(model);
  Matrix matrix = identity(states.size());
  for (std::size_t from = 0; from < states.size(); ++from) {
    State next = states[from];
    double total = 0;
    for (next[v] = 0; next[v] < model.domain(v); ++next[v]) total += weight(next);
    for (next[v] = 0; next[v] < model.domain(v) && total > 0; ++next[v]) {
      const double moved = weight(next) / total * keep(next);
      matrix[from][index_of(model, next)] += moved;
      matrix[from][from] -= moved;
    }
  }
  return matrix;
}

double factors_at(const Model& model, Variable v, const State& state) {
  double weight = 1;
  for (const Incidence& place : model.factors_of(v)) {
    weight *= model.table(place.factor).relative(model.entry(place.factor, state));
  }
  return weight;
}

double prior_of(const Model& model, Variable v, Value value) {
  const auto weights = model.unary(v).relatives();
  return weights[value] / std::reduce(weights.begin(), weights.end());
}

Matrix heat_bath(const Model& model, Variable v) {
  return one_update(
      model, v, [&](const State& x) { return prior_of(model, v, x[v]) * factors_at(model, v, x); },
      [](const State&) { return 1.0; });
}

Matrix luby_glauber(const Model& model, const Graph& graph) {
  std::vector<Vertex> ranks(model.variable_count());
  std::iota(ranks.begin(), ranks.end(), 0);
  std::map<std::vector<Vertex>, double> orders_by_winners;
  double orders = 0;
  do {
    std::vector<Vertex> winners;
    for (Vertex v = 0; v < ranks.size(); ++v) {
      const auto is_lower = [&](Vertex u) { return ranks[u] < ranks[v]; };
      if (std::ranges::all_of(graph.neighbours(v), is_lower)) winners.push_back(v);
    }
    ++orders_by_winners[winners];
    ++orders;
  } while (std::ranges::next_permutation(ranks).found);

  Matrix sum = identity(all_states(model).size(), 0);
  for (const auto& [winners, count] : orders_by_winners) {
    Matrix step = identity(sum.size());
    for (const Vertex v : winners) step = product(heat_bath(model, v), step);
    add_matrix(sum, count / orders, step);
  }
  return sum;
}

/// The product over the nonempty sets of a factor's active members, each with its proposal.
double passing(const Model& model, Factor f, const State& now, const State& proposed,
               unsigned active) {
  unsigned members = 0;
  for (const Variable v : model.scope(f)) members |= active & (1U << v);
  double probability = 1;
  State mixed = now;
  for (unsigned set = members; set != 0; set = (set - 1) & members) {
    for (const Variable v : model.scope(f)) mixed[v] = (set >> v & 1U) != 0 ? proposed[v] : now[v];
    probability *= model.table(f).relative(model.entry(f, mixed));
  }
  return probability;
}

/// Branches on whether each factor from `f` on passes.
void spread_checks(const Model& model, const State& now, const State& proposed, unsigned active,
                   Factor f, unsigned moving, double probability, std::vector<double>& row) {
  if (probability == 0) return;
  if (f == model.factor_count()) {
    State next = now;
    for (Variable v = 0; v < now.size(); ++v) {
      if ((moving >> v & 1U) != 0) next[v] = proposed[v];
    }
    row[index_of(model, next)] += probability;
    return;
  }
  const double passes = passing(model, f, now, proposed, active);
  spread_checks(model, now, proposed, active, f + 1, moving, probability * passes, row);
  for (const Variable v : model.scope(f)) moving &= ~(1U << v);
  spread_checks(model, now, proposed, active, f + 1, moving, probability * (1 - passes), row);
}

Matrix metropolis(const Model& model, double activity) {
  const std::vector<State> states = all_states(model);
  Matrix matrix = identity(states.size(), 0);
  for (unsigned active = 0; active < 1U << model.variable_count(); ++active) {
    for (const State& proposed : states) {
      double probability = 1;
      for (Variable v = 0; v < proposed.size(); ++v) {
        const double idle = proposed[v] == 0 ? 1 - activity : 0;
        probability *= (active >> v & 1U) != 0 ? activity * prior_of(model, v, proposed[v]) : idle;
      }
      for (std::size_t from = 0; from < states.size(); ++from) {
        spread_checks(model, states[from], proposed, active, 0, active, probability, matrix[from]);
      }
    }
  }
  return matrix;
}

/// Each variable's clock rings at rate 1, so a Poisson number of single updates happen.
Matrix continuous_metropolis(const Model& model) {
  const double size = model.variable_count();
  Matrix single = identity(all_states(model).size(), 0);
  for (Variable v = 0; v < model.variable_count(); ++v) {
    add_matrix(single, 1 / size,
               one_update(
                   model, v, [&](const State& x) { return prior_of(model, v, x[v]); },
                   [&](const State& x) { return factors_at(model, v, x); }));
  }
  Matrix sum = identity(single.size(), 0);
  Matrix updates = identity(single.size());
  double probability = std::exp(-size);
  for (int count = 1; probability > 1e-15; ++count) {
    add_matrix(sum, probability, updates);
    updates = product(single, updates);
    probability *= size / count;
  }
  return sum;
}

}  // namespace

Matrix transitions(const Chain& chain) {
  const Model& model = chain.model->model();
  const std::string& name = chain.kind->name();
  if (name == "luby-glauber") return luby_glauber(model, chain.model->graph());
  if (name == "async-metropolis") return continuous_metropolis(model);
  if (name.ends_with("metropolis")) return metropolis(model, chain.activity.value_or(1));
  const bool is_scan = name == "chromatic";
  Matrix matrix = identity(all_states(model).size(), is_scan ? 1 : 0);
  for (Variable v = 0; v < model.variable_count() && !is_scan; ++v) {
    add_matrix(matrix, 1.0 / model.variable_count(), heat_bath(model, v));
  }
  for (std::size_t i = 0; is_scan && i < chain.classes->members.size(); ++i) {
    for (const Vertex v : chain.classes->members[i]) matrix = product(matrix, heat_bath(model, v));
  }
  return matrix;
}

Matrix power(Matrix matrix, std::uint32_t exponent) {
  Matrix result = identity(matrix.size());
  for (; exponent > 0; exponent /= 2) {
    if (exponent % 2 == 1) result = product(result, matrix);
    if (exponent > 1) matrix = product(matrix, matrix);
  }
  return result;
}

}  // namespace locus::test
