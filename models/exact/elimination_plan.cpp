#include "locus/models/exact/elimination_plan.hpp"

#include <algorithm>

namespace locus {
namespace {

constexpr double seconds_per_read = 1e-9;
constexpr double seconds_per_sum = 6e-9;
constexpr double seconds_per_step = 3e-7;
/// The plan's own lists, and an allocation for each message.
constexpr double bytes_per_step = 96;
constexpr double bytes_per_piece = 32;

/// Whole count factors give smaller cliques than chains where they overlap much.
constexpr std::uint32_t sometimes_expanded = 12;

}  // namespace

EliminationPlan::EliminationPlan(std::unique_ptr<const DenseForm> dense_form, Ordering chosen)
    : form(std::move(dense_form)), ordering(std::move(chosen)) {
  std::vector<std::vector<std::uint32_t>> buckets(step_count());
  for (std::uint32_t piece = 0; piece < form->scopes.size(); ++piece) {
    Step first = step_count();
    for_each_axis(piece, [&](Step step, std::size_t) { first = std::min(first, step); });
    // A piece of fixed variables is a constant, which any step can take.
    if (first == step_count()) first = ordering.step_of[form->scopes[piece][0]];
    buckets[first].push_back(piece);
  }
  for (Step step = 0; step < step_count(); ++step) {
    inputs.append(buckets[step]);
    const auto separator = ordering.separators[step];
    if (!separator.empty()) buckets[separator[0]].push_back(form->scopes.size() + step);
  }
  measure();
}

std::size_t EliminationPlan::message_size(Step step) const {
  std::size_t size = 1;
  for (const Step later : ordering.separators[step]) size *= domain(later);
  return size;
}

void EliminationPlan::measure() {
  const auto entries_received = [this](Step step) {
    double entries = 0;
    for (const std::uint32_t input : inputs[step]) {
      if (!is_piece(input)) entries += static_cast<double>(message_size(sender(input)));
    }
    return entries;
  };
  double alive = 0;
  for (Step step = 0; step < step_count(); ++step) {
    const auto size = static_cast<double>(message_size(step));
    width_ = std::max(width_, static_cast<unsigned>(ordering.separators[step].size()));
    reads += size * domain(step) * static_cast<double>(inputs[step].size());
    message_entries_ += size;
    peak_entries = std::max(peak_entries, alive + size);
    alive += size - entries_received(step);
  }
  // Downwards, each step replaces the messages that it received by tables of their size.
  alive = message_entries_;
  for (Step step = step_count(); step-- > 0;) {
    peak_downward_entries_ = std::max(peak_downward_entries_, alive + entries_received(step));
    alive -= static_cast<double>(message_size(step));
  }
}

EliminationCost EliminationPlan::cost(Goal goal) const {
  const bool downward = goal == Goal::marginals || goal == Goal::marginals_with_factors;
  double entries = goal == Goal::partition_function ? peak_entries : message_entries_;
  const Model& model = form->model;
  if (downward) {
    entries = peak_downward_entries_;
    for (Variable v = 0; v < model.variable_count(); ++v) entries += 5 + model.domain(v);
  }
  for (Factor f = 0; goal == Goal::marginals_with_factors && f < model.factor_count(); ++f) {
    entries += static_cast<double>(5 + marginal_size(model, f));
  }
  for (const LazyTable& table : form->tables) entries += static_cast<double>(table.size());
  const double pass =
      reads * seconds_per_read + ordering.work * seconds_per_sum + step_count() * seconds_per_step;
  return {width_,
          entries * sizeof(double) + step_count() * bytes_per_step +
              form->scopes.size() * bytes_per_piece +
              static_cast<double>(ordering.separators.item_count() * sizeof(Step)),
          downward ? 2.5 * pass : pass};
}

std::unique_ptr<EliminationPlan> plan_elimination(const Model& model, Monitor& monitor) {
  monitor.progress("choosing an elimination order", 0, 0);
  auto form = std::make_unique<const DenseForm>(model, DenseForm::always_expanded);
  std::optional<Ordering> ordering = choose_ordering(*form, HUGE_VAL, monitor);
  if (std::ranges::any_of(model.tables(), [](const Table& table) {
        return table.kind() == Table::Kind::count && table.arity() > DenseForm::always_expanded &&
               table.arity() <= sometimes_expanded;
      })) {
    auto other_form = std::make_unique<const DenseForm>(model, sometimes_expanded);
    if (auto cheaper =
            choose_ordering(*other_form, ordering ? ordering->work : HUGE_VAL, monitor)) {
      form = std::move(other_form);
      ordering = std::move(cheaper);
    }
  }
  if (!ordering) return nullptr;
  return std::make_unique<EliminationPlan>(std::move(form), std::move(*ordering));
}

}  // namespace locus
