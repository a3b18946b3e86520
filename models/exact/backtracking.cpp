#include "locus/models/exact/backtracking.hpp"

#include <algorithm>
#include <set>

#include "locus/models/base/random.hpp"

namespace locus {
namespace {

using Outcome = FeasibleSearch::Outcome;

class Backtracker {
 public:
  explicit Backtracker(const Model& model)
      : model_(model),
        left_(model.variable_count()),
        conflicts_(model.variable_count()),
        rank_(model.variable_count()),
        queued_(model.factor_count(), true) {
    for (Variable v = 0; v < model.variable_count(); ++v) {
      first_flag_.push_back(possible_.size());
      for (Value value = 0; value < model.domain(v); ++value) {
        possible_.push_back(model.unary(v).allows(value));
        left_[v] += possible_.back() ? 1 : 0;
      }
      conflicts_[v] = 1 + model.factors_of(v).size();
      rerank(v);
    }
    supported_.resize(possible_.size());
    for (Factor f = 0; f < model.factor_count(); ++f) queue_.push_back(f);
  }

  FeasibleSearch run(std::uint64_t step_limit, Monitor& monitor) {
    step_limit_ = step_limit;
    std::uint64_t failures = 0;
    for (std::uint64_t patience = 100;;) {
      monitor.check();
      const bool consistent = propagate();
      if (steps_ > step_limit_) return {};
      if (!consistent && decisions_.empty()) return {Outcome::none, {}};
      if (consistent && open_.empty()) return {Outcome::found, state()};
      if (consistent) {
        decide(open_.begin()->second);
      } else if (++failures < patience || decisions_.size() == 1) {
        const Decision wrong = decisions_.back();
        retract(decisions_.size() - 1);
        remove(wrong.variable, wrong.value);
      } else {
        retract(0);
        failures = 0;
        patience += patience / 2;
      }
    }
  }

 private:
  struct Decision {
    Variable variable;
    Value value;
    std::size_t trail_size;
  };

  bool possible(Variable v, Value value) const { return possible_[first_flag_[v] + value]; }

  Value nth_possible(Variable v, std::uint64_t skipped) const {
    Value value = 0;
    while (!possible(v, value) || skipped-- > 0) ++value;
    return value;
  }

  State state() const {
    State values(model_.variable_count());
    for (Variable v = 0; v < values.size(); ++v) values[v] = nth_possible(v, 0);
    return values;
  }

  void rerank(Variable v) {
    steps_ += 16;
    open_.erase({rank_[v], v});
    rank_[v] = left_[v] / static_cast<double>(conflicts_[v]);
    if (left_[v] > 1) open_.emplace(rank_[v], v);
  }

  void remove(Variable v, Value value) {
    if (!possible(v, value)) return;
    possible_[first_flag_[v] + value] = false;
    emptied_ = --left_[v] == 0 || emptied_;
    trail_.emplace_back(v, value);
    rerank(v);
    steps_ += model_.factors_of(v).size();
    for (const Incidence& incidence : model_.factors_of(v)) {
      if (!queued_[incidence.factor]) queue_.push_back(incidence.factor);
      queued_[incidence.factor] = true;
    }
  }

  void decide(Variable v) {
    const Value chosen = nth_possible(v, random_.below(left_[v]));
    decisions_.push_back({v, chosen, trail_.size()});
    for (Value value = 0; value < model_.domain(v); ++value) {
      if (value != chosen) remove(v, value);
    }
  }

  /// Keeps the first `kept` decisions.
  void retract(std::size_t kept) {
    for (; trail_.size() > decisions_[kept].trail_size; trail_.pop_back()) {
      const auto [v, value] = trail_.back();
      possible_[first_flag_[v] + value] = true;
      ++left_[v];
      rerank(v);
    }
    decisions_.resize(kept);
    for (const Factor f : queue_) queued_[f] = false;
    queue_.clear();
    emptied_ = false;
  }

  bool propagate() {
    while (!queue_.empty() && steps_ <= step_limit_) {
      const Factor f = queue_.back();
      queue_.pop_back();
      revise(model_.table(f), model_.scope(f));
      queued_[f] = false;
      if (emptied_) {
        for (const Variable v : model_.scope(f)) {
          ++conflicts_[v];
          rerank(v);
        }
        return false;
      }
    }
    return true;
  }

  /// Removes the values that no allowed assignment of the scope's remaining values uses.
  void revise(const Table& table, std::span<const Variable> scope) {
    steps_ += scope.size();
    if (!table.has_zero()) return;
    switch (table.kind()) {
      case Table::Kind::agreement:
        revise_agreement(table, scope[0], scope[1]);
        if (!emptied_) revise_agreement(table, scope[1], scope[0]);
        if (!emptied_) revise_agreement(table, scope[0], scope[1]);
        break;
      case Table::Kind::count:
        revise_count(table, scope);
        break;
      case Table::Kind::dense:
        revise_dense(table, scope);
        break;
    }
  }

  void revise_agreement(const Table& table, Variable v, Variable other) {
    const bool must_differ = table.allows(0);
    if (must_differ && left_[other] > 1) return;
    steps_ += model_.domain(v);
    for (Value value = 0; value < model_.domain(v); ++value) {
      if (possible(other, value) == must_differ) remove(v, value);
    }
  }

  void revise_count(const Table& table, std::span<const Variable> scope) {
    std::uint32_t fewest = 0;
    std::uint32_t most = 0;
    for (const Variable v : scope) {
      fewest += possible(v, 0) ? 0 : 1;
      most += possible(v, 1) ? 1 : 0;
    }
    if (fewest > table.most_ones() || most < table.fewest_ones()) {
      emptied_ = true;
    } else if (fewest == table.most_ones() || most == table.fewest_ones()) {
      for (const Variable v : scope) {
        if (left_[v] == 2) remove(v, fewest == table.most_ones() ? 1 : 0);
      }
    }
  }

  void revise_dense(const Table& table, std::span<const Variable> scope) {
    steps_ += table.entry_count() * scope.size();
    domains_.clear();
    for (const Variable v : scope) domains_.push_back(model_.domain(v));
    values_.assign(scope.size(), 0);
    std::size_t entry = 0;
    do {
      bool usable = table.allows(entry++);
      for (std::size_t i = 0; usable && i < scope.size(); ++i) {
        usable = possible(scope[i], values_[i]);
      }
      for (std::size_t i = 0; usable && i < scope.size(); ++i) {
        supported_[first_flag_[scope[i]] + values_[i]] = true;
      }
    } while (next_assignment(values_, domains_));
    for (const Variable v : scope) {
      for (Value value = 0; value < model_.domain(v); ++value) {
        if (!supported_[first_flag_[v] + value]) remove(v, value);
        supported_[first_flag_[v] + value] = false;
      }
    }
  }

  const Model& model_;
  std::vector<std::size_t> first_flag_;
  std::vector<bool> possible_;
  std::vector<bool> supported_;
  /// How many values each variable still has.
  std::vector<Value> left_;
  std::vector<std::uint64_t> conflicts_;
  std::vector<double> rank_;
  /// The variables with a choice left, the most urgent first.
  std::set<std::pair<double, Variable>> open_;
  std::vector<Factor> queue_;
  std::vector<bool> queued_;
  std::vector<std::pair<Variable, Value>> trail_;
  std::vector<Decision> decisions_;
  std::vector<Value> domains_;
  std::vector<Value> values_;
  bool emptied_ = false;
  std::uint64_t steps_ = 0;
  std::uint64_t step_limit_ = 0;
  Random random_{0};
};

}  // namespace

FeasibleSearch search_by_backtracking(const Model& model, std::uint64_t steps, Monitor& monitor) {
  if (model.is_plainly_unsatisfiable()) return {Outcome::none, {}};
  std::uint64_t values = 0;
  for (Variable v = 0; v < model.variable_count(); ++v) values += model.domain(v);
  if (values > steps) return {};
  return Backtracker(model).run(steps, monitor);
}

}  // namespace locus
