#pragma once

#include <memory>

#include "locus/models/exact/dense_form.hpp"
#include "locus/models/exact/elimination.hpp"
#include "locus/models/exact/ordering.hpp"

namespace locus {

/// Each step multiplies its inputs, sums out its variable and sends the result, its *message*, to
/// the first step of its separator. In a message, the separator's first variable changes fastest.
struct EliminationPlan {
  EliminationPlan(std::unique_ptr<const DenseForm> dense_form, Ordering chosen);

  Step step_count() const { return ordering.separators.size(); }
  Value domain(Step step) const { return form->domains[ordering.variables[step]]; }
  std::size_t message_size(Step step) const;

  /// An input is a piece, or the message of the step `input - piece_count`.
  bool is_piece(std::uint32_t input) const { return input < form->scopes.size(); }
  Step sender(std::uint32_t input) const { return input - form->scopes.size(); }

  /// Calls `visit(step, stride)` for each variable of an input.
  template <class Visit>
  void for_each_axis(std::uint32_t input, const Visit& visit) const {
    std::size_t stride = 1;
    const auto axis = [&](Step step) {
      if (domain(step) > 1) visit(step, stride);
      stride *= domain(step);
    };
    if (is_piece(input)) {
      const auto scope = form->scopes[input];
      for (auto v = scope.rbegin(); v != scope.rend(); ++v) axis(ordering.step_of[*v]);
    } else {
      for (const Step step : ordering.separators[sender(input)]) axis(step);
    }
  }

  EliminationCost cost(Goal goal) const;

  std::unique_ptr<const DenseForm> form;
  Ordering ordering;
  /// By step.
  IndexLists inputs;
  /// Entries read by one pass over all steps.
  double reads = 0;
  /// The most message entries alive at once, when each is dropped after use.
  double peak_entries = 0;

 private:
  void measure();

  unsigned width_ = 0;
  double message_entries_ = 0;
  double peak_downward_entries_ = 0;
};

/// Null if no order was found. The model must not be plainly unsatisfiable.
std::unique_ptr<EliminationPlan> plan_elimination(const Model& model, Monitor& monitor);

}  // namespace locus
