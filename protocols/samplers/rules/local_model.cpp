#include "locus/protocols/samplers/rules/local_model.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace locus {
namespace {

Prior prior_of(const Table& unary) {
  Prior prior{.sums = std::vector<double>(unary.entry_count()),
              .barred = std::vector<std::uint64_t>((unary.entry_count() + 63) / 64),
              .is_uniform = unary.is_zero_one() && !unary.has_zero()};
  std::partial_sum(unary.relatives().begin(), unary.relatives().end(), prior.sums.begin());
  for (Value value = 0; value < unary.entry_count(); ++value) {
    if (!unary.allows(value)) prior.barred[value / 64] |= std::uint64_t{1} << (value % 64);
  }
  return prior;
}

}  // namespace

LocalModel::LocalModel(const Model& model, const Graph& graph)
    : model_(&model), graph_(&graph), value_bits_(bits_for(model.largest_domain())) {
  if (graph.vertex_count() != size()) {
    throw std::invalid_argument("the graph needs a vertex for each variable");
  }
  for (const Table& unary : model.unaries()) {
    priors_.push_back(prior_of(unary));
    has_one_domain_ = has_one_domain_ && unary.entry_count() == model.largest_domain();
  }
  shapes_.reserve(size());
  first_term_.reserve(std::size_t{size()} + 1);
  terms_.reserve(std::size_t{2} * model.factor_count());
  std::vector<Port> port_of(size());
  for (Variable v = 0; v < size(); ++v) {
    const auto neighbours = graph.neighbours(v);
    for (Port port = 0; port < neighbours.size(); ++port) port_of[neighbours[port]] = port;
    for (const Incidence& incidence : model.factors_of(v)) {
      terms_.push_back(term_of(v, incidence, port_of));
    }
    first_term_.push_back(static_cast<std::uint32_t>(terms_.size()));
    shapes_.push_back(shape_of(v));
  }
}

LocalModel::Shape LocalModel::shape_of(Variable v) const {
  const Site own = site(v);
  const auto terms = own.terms();
  const bool on_every_port = terms.size() == own.degree();
  const auto differs = [&](const Term& term) { return is_inequality(own.table(term)); };
  if (own.unary().is_zero_one() && std::ranges::all_of(terms, differs)) {
    return on_every_port ? Shape::coloring_on_every_port : Shape::coloring;
  }
  if (!on_every_port || terms.empty()) return Shape::general;
  const auto is_alike = [&](const Term& term) { return term.table == terms[0].table; };
  const Table& table = own.table(terms[0]);
  const bool is_spin =
      table.arity() == 2 && table.domain(0) == 2 && table.domain(1) == 2 &&
      table.log_weight(table.pair_entry(0, 1)) == table.log_weight(table.pair_entry(1, 0)) &&
      std::ranges::all_of(terms, is_alike);
  return is_spin ? Shape::spin : Shape::general;
}

Term LocalModel::term_of(Variable v, const Incidence& incidence, const std::vector<Port>& port_of) {
  const auto port_to = [&](Variable other) {
    const Port port = port_of[other];
    if (other != v && (port >= graph_->degree(v) || graph_->neighbours(v)[port] != other)) {
      throw std::invalid_argument("the graph must join the variables that share a factor");
    }
    return port;
  };
  const auto scope = model_->scope(incidence.factor);
  Term term{.table = model_->table_index(incidence.factor), .position = incidence.position};
  if (scope.size() == 2) {
    term.peers = port_to(scope[1 - incidence.position]);
  } else {
    term.peers = static_cast<std::uint32_t>(ports_.size());
    for (const Variable other : scope) ports_.push_back(port_to(other));
  }
  return term;
}

}  // namespace locus
