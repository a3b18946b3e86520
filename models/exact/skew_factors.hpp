#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <limits>
#include <queue>
#include <utility>
#include <vector>

#include "locus/models/base/monitor.hpp"
#include "locus/models/graph/graph.hpp"

namespace locus {

/// What `exponent_of` gives for zero.
constexpr int no_exponent = std::numeric_limits<int>::min() / 2;

/// Gaussian elimination of a sparse skew-symmetric matrix K, two rows at a time. The product of the
/// pivots is its Pfaffian, up to the sign of their order. A Number has +, * and negation, and the
/// functions `inverse_of` and `exponent_of`, which is about its binary logarithm.
template <class Number>
class SkewFactors {
 public:
  struct Entry {
    Vertex column = 0;
    Number value;
  };
  /// In order of column.
  using Row = std::vector<Entry>;

  struct Pivot {
    Vertex u = 0;
    Vertex v = 0;
    /// K(u, v) at its turn, and the inverse of that.
    Number value;
    Number inverse;
    /// The rest of row u over the value, and the rest of row v.
    Row scaled_u;
    Row row_v;
  };

  /// Stops early at a row of zeros. Only `solve` needs the pivots to keep their rows.
  SkewFactors(std::vector<Row> rows, bool keeps_rows, Monitor& monitor)
      : rows_(std::move(rows)), costs_(rows_.size(), ~std::size_t{0}) {
    for (Vertex v = 0; v < rows_.size(); ++v) set_cost(v, rows_[v].size());
    std::vector<bool> is_gone(rows_.size());
    while (!cheapest_.empty()) {
      const auto [cost, u] = cheapest_.top();
      cheapest_.pop();
      if (is_gone[u] || cost != costs_[u]) continue;
      const Entry* partner = partner_in(rows_[u]);
      if (partner == nullptr) return;
      // A short row with a long partner waits, since it would fill in as much as the long one.
      if (const std::size_t length = rows_[partner->column].size(); length > cost) {
        set_cost(u, length);
        continue;
      }
      if (pivots_.size() % 16 == 0) monitor.check();
      is_gone[u] = is_gone[partner->column] = true;
      Pivot pivot{u, partner->column, partner->value, inverse_of(partner->value), {}, {}};
      eliminate(pivot);
      if (!keeps_rows) {
        pivot.scaled_u = Row();
        pivot.row_v = Row();
      }
      pivots_.push_back(std::move(pivot));
    }
  }

  bool is_singular() const { return 2 * pivots_.size() != rows_.size(); }
  const std::vector<Pivot>& pivots() const { return pivots_; }

  /// Drops the pivots that play no part in the entries of K⁻¹ between the wanted rows.
  void restrict_to(std::vector<bool> wanted) {
    std::vector<Pivot> kept;
    for (Pivot& pivot : pivots_) {
      if (!wanted[pivot.u] && !wanted[pivot.v]) continue;
      for (const Entry& entry : pivot.scaled_u) wanted[entry.column] = true;
      for (const Entry& entry : pivot.row_v) wanted[entry.column] = true;
      kept.push_back(std::move(pivot));
    }
    pivots_ = std::move(kept);
  }

  /// Replaces x by K⁻¹·x.
  void solve(std::vector<Number>& x) const {
    for (const Pivot& pivot : pivots_) {
      add_multiple(x, -x[pivot.v], pivot.scaled_u);
      add_multiple(x, x[pivot.u] * pivot.inverse, pivot.row_v);
    }
    for (auto pivot = pivots_.rbegin(); pivot != pivots_.rend(); ++pivot) {
      Number minus_v = -(x[pivot->u] * pivot->inverse);
      Number scaled = -x[pivot->v];
      for (const auto& [column, value] : pivot->scaled_u) minus_v = minus_v + value * x[column];
      for (const auto& [column, value] : pivot->row_v) scaled = scaled + value * x[column];
      x[pivot->u] = scaled * pivot->inverse;
      x[pivot->v] = -minus_v;
    }
  }

 private:
  static void add_multiple(std::vector<Number>& x, const Number& factor, const Row& row) {
    if (is_zero(factor)) return;
    for (const auto& [column, value] : row) x[column] = x[column] + factor * value;
  }

  /// A large entry keeps rounding small, and a short row keeps the matrix sparse.
  const Entry* partner_in(const Row& row) const {
    int largest = no_exponent;
    for (const Entry& entry : row) largest = std::max(largest, exponent_of(entry.value));
    if (largest == no_exponent) return nullptr;
    const Entry* best = nullptr;
    for (const Entry& entry : row) {
      if (exponent_of(entry.value) < largest) continue;
      if (best == nullptr || rows_[entry.column].size() < rows_[best->column].size()) best = &entry;
    }
    return best;
  }

  void eliminate(Pivot& pivot) {
    pivot.scaled_u = std::move(rows_[pivot.u]);
    pivot.row_v = std::move(rows_[pivot.v]);
    std::erase_if(pivot.scaled_u, [&](const Entry& entry) { return entry.column == pivot.v; });
    std::erase_if(pivot.row_v, [&](const Entry& entry) { return entry.column == pivot.u; });
    for (Entry& entry : pivot.scaled_u) entry.value = entry.value * pivot.inverse;
    for (const auto& [row, value] : pivot.scaled_u) merge(row, pivot.u, -value, pivot.row_v);
    for (const auto& [row, value] : pivot.row_v) merge(row, pivot.v, value, pivot.scaled_u);
  }

  /// Adds a multiple of `other` to a row, which loses the column `gone`.
  void merge(Vertex row, Vertex gone, const Number& factor, const Row& other) {
    Row& old = rows_[row];
    merged_.clear();
    auto kept = old.begin();
    const auto keep_below = [&](Vertex column) {
      for (; kept != old.end() && kept->column < column; ++kept) {
        if (kept->column != gone) merged_.push_back(*kept);
      }
    };
    for (const auto& [column, value] : other) {
      if (column == row) continue;
      keep_below(column);
      const bool is_there = kept != old.end() && kept->column == column;
      merged_.push_back({column, is_there ? kept++->value + factor * value : factor * value});
    }
    keep_below(~Vertex{0});
    set_cost(row, merged_.size());
    old = merged_;
  }

  void set_cost(Vertex row, std::size_t cost) {
    if (std::exchange(costs_[row], cost) != cost) cheapest_.emplace(cost, row);
  }

  using Cost = std::pair<std::size_t, Vertex>;

  std::vector<Row> rows_;
  std::vector<std::size_t> costs_;
  Row merged_;
  /// It also holds the costs that rows had earlier.
  std::priority_queue<Cost, std::vector<Cost>, std::greater<>> cheapest_;
  std::vector<Pivot> pivots_;
};

}  // namespace locus
