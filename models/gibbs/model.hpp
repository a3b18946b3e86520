#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "locus/models/gibbs/table.hpp"
#include "locus/models/graph/graph.hpp"

namespace locus {

using Factor = std::uint32_t;
/// A table's place in a pool. Variables and factors with the same index share one table.
using TableIndex = std::uint32_t;
/// A value for each variable.
using State = std::vector<Value>;

/// A variable's place in a factor: scope(factor)[position] is the variable.
struct Incidence {
  Factor factor = 0;
  std::uint32_t position = 0;
};

/// An immutable factor graph, made by ModelBuilder. A state's weight is the product of a constant,
/// a unary weight for each variable and an entry of each factor's table.
/// Every factor has two or more distinct variables, and no two pair factors have the same two.
class Model {
 public:
  Variable variable_count() const { return static_cast<Variable>(unary_index_.size()); }
  Value domain(Variable v) const { return static_cast<Value>(unary(v).entry_count()); }
  Value largest_domain() const { return largest_domain_; }
  /// A dense table of arity 1, whose entries are the values.
  const Table& unary(Variable v) const { return unaries_[unary_index_[v]]; }
  /// In increasing order of factor.
  std::span<const Incidence> factors_of(Variable v) const {
    return {incidences_.data() + first_incidence_[v],
            first_incidence_[v + 1] - first_incidence_[v]};
  }

  Factor factor_count() const { return static_cast<Factor>(table_index_.size()); }
  std::span<const Variable> scope(Factor f) const {
    return {members_.data() + first_member_[f], first_member_[f + 1] - first_member_[f]};
  }
  const Table& table(Factor f) const { return tables_[table_index_[f]]; }
  /// The entry of table(f) that a whole state selects.
  std::size_t entry(Factor f, std::span<const Value> state) const {
    const Variable* members = members_.data() + first_member_[f];
    return table(f).entry_at([&](std::uint32_t position) { return state[members[position]]; });
  }
  /// 0 when there is no factor.
  std::uint32_t largest_arity() const { return largest_arity_; }
  bool is_pairwise() const { return largest_arity_ <= 2; }

  /// The pools, for work that is done once for each distinct table. They hold none that is unused.
  const std::vector<Table>& unaries() const { return unaries_; }
  const std::vector<Table>& tables() const { return tables_; }
  TableIndex unary_index(Variable v) const { return unary_index_[v]; }
  TableIndex table_index(Factor f) const { return table_index_[f]; }

  double log_constant() const { return log_constant_; }
  /// The weights, other than 1, whose product is the constant.
  const std::vector<Weight>& constants() const { return constants_; }
  /// The constant or a whole table is zero, so Z = 0. Z may be 0 without this.
  bool is_plainly_unsatisfiable() const { return log_constant_ == log_zero; }
  /// Every weight is an integer, so Z is one too.
  bool is_integral() const;
  /// Some variables were fixed. Each has an indicator as its unary table and is in no factor.
  bool has_pins() const { return has_pins_; }

  /// Includes the constant. log_zero if the state is not feasible.
  double log_weight(std::span<const Value> state) const;
  /// False also for a state of the wrong length, or with a value outside its domain.
  bool feasible(std::span<const Value> state) const;

 private:
  friend class ModelBuilder;

  std::vector<Table> unaries_;
  std::vector<Table> tables_;
  std::vector<TableIndex> unary_index_;
  std::vector<TableIndex> table_index_;
  std::vector<std::uint32_t> first_member_{0};
  std::vector<Variable> members_;
  std::vector<std::uint32_t> first_incidence_{0};
  std::vector<Incidence> incidences_;
  std::vector<Weight> constants_;
  double log_constant_ = 0;
  Value largest_domain_ = 1;
  std::uint32_t largest_arity_ = 0;
  bool has_pins_ = false;
};

/// The most pairs, counted once for each scope that they share, that dependency_graph accepts.
inline constexpr std::uint64_t max_dependency_pairs = 100'000'000;

/// Joins the variables that share a scope. Throws a Refusal past max_dependency_pairs.
Graph dependency_graph(const Model& model);

}  // namespace locus
