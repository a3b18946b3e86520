#pragma once

#include <functional>
#include <vector>

#include "locus/models/exact/index_lists.hpp"
#include "locus/models/gibbs/model.hpp"

namespace locus {

/// A dense table that is filled only once elimination is known to fit. The last position is
/// fastest.
struct LazyTable {
  std::vector<Value> domains;
  std::function<Weight(std::span<const Value>)> weight_at;

  std::size_t size() const;
};

/// A model as elimination sees it: dense *pieces* over variables that have lost the values that
/// their unary tables forbid. A large count factor is a chain of pieces that pass a counter along.
struct DenseForm {
  /// Count factors of up to `largest_expanded` variables stay whole. It refers to `source`.
  DenseForm(const Model& source, std::uint32_t largest_expanded);
  DenseForm(const DenseForm&) = delete;
  DenseForm& operator=(const DenseForm&) = delete;

  /// The model's value for each value that remains of one of its variables.
  const std::vector<Value>& values_of(Variable v) const { return allowed[model.unary_index(v)]; }
  /// Joins the variables that share a piece and have a choice of values.
  Graph interactions() const;

  const Model& model;
  /// By unary index.
  std::vector<std::vector<Value>> allowed;
  /// The model's variables, then the counters.
  std::vector<Value> domains;
  /// The model's order of variables, with each counter just before the variable that reads it.
  std::vector<Variable> natural_order;
  std::vector<LazyTable> tables;
  /// By piece. The first pieces are the unary tables of the model's variables.
  IndexLists scopes;
  std::vector<TableIndex> table_of;
  /// By piece: the factor whose marginal it gives, or `no_factor`.
  std::vector<Factor> reported_factor;

  static constexpr Factor no_factor = ~Factor{0};
  /// Count factors up to this size are whole in every form, and so have marginals.
  static constexpr std::uint32_t always_expanded = 4;
};

/// The number of assignments of the factor's scope, or 0 if it is too large to have a marginal.
std::size_t marginal_size(const Model& model, Factor f);

}  // namespace locus
