#pragma once

#include <initializer_list>
#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "locus/models/gibbs/model.hpp"

namespace locus {

/// Collects factors of any shape, and brings them into the form that Model promises.
class ModelBuilder {
 public:
  explicit ModelBuilder(const std::vector<Value>& domains);
  ModelBuilder(Variable variable_count, Value domain);

  Variable variable_count() const { return static_cast<Variable>(unary_index_.size()); }
  Value domain(Variable v) const { return pool_[unary_index_[v]].domain(0); }

  /// A table that any number of factors may then share.
  TableIndex add_table(Table table);
  /// The scope may be empty, repeat a variable, or be that of another factor.
  void add_factor(std::span<const Variable> scope, TableIndex table);
  void add_factor(std::initializer_list<Variable> scope, TableIndex table) {
    add_factor(std::span(scope.begin(), scope.size()), table);
  }
  /// A dense factor with a table of its own; the scope's last variable changes fastest.
  void add_weights(const std::vector<Variable>& scope, const std::vector<double>& weights);

  /// Keeps only the states with this value. False if the variable is pinned to another already.
  bool pin(Variable v, Value value);
  std::size_t pin_count() const;

  Model build() &&;

  /// These two give a model other weights. Each table must have the scope of the one it replaces,
  /// and none may be all zero.
  static void replace_unaries(Model& model, std::vector<Table> unaries) {
    model.unaries_ = std::move(unaries);
  }
  static void replace_tables(Model& model, std::vector<Table> tables) {
    model.tables_ = std::move(tables);
  }

 private:
  struct Factors {
    std::vector<std::uint32_t> first_member{0};
    std::vector<Variable> members;
    std::vector<TableIndex> table_index;

    Factor size() const { return static_cast<Factor>(table_index.size()); }
    std::span<const Variable> scope(Factor f) const {
      return std::span(members).subspan(first_member[f], first_member[f + 1] - first_member[f]);
    }
    void append(std::span<const Variable> scope, TableIndex table);
  };

  bool is_pinned(Variable v) const { return !pins_.empty() && pins_[v] != max_domain; }
  /// Slices at the pins and collapses repeats. Leaves the remaining variables in `scope`.
  TableIndex reduce(std::vector<Variable>& scope, TableIndex table);
  TableIndex product(TableIndex first, TableIndex second, bool transpose_second);
  void fold_small_factors();
  void fold_pins();
  void merge_parallel_pairs();
  std::vector<Table> take_used(std::vector<TableIndex>& indices);

  std::vector<Table> pool_;
  std::size_t pooled_entries_ = 0;
  std::vector<TableIndex> unary_index_;
  Factors factors_;
  std::vector<Weight> constants_;
  /// Empty without pins; max_domain marks a free variable.
  std::vector<Value> pins_;
  std::map<std::pair<TableIndex, std::vector<std::int64_t>>, TableIndex> reductions_;
  std::map<std::tuple<TableIndex, TableIndex, bool>, TableIndex> products_;
};

}  // namespace locus
