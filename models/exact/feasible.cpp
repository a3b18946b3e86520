#include "locus/models/exact/feasible.hpp"

#include <optional>

#include "locus/models/exact/backtracking.hpp"
#include "locus/models/exact/elimination.hpp"
#include "locus/models/exact/partial_state.hpp"

namespace locus {
namespace {

using Outcome = FeasibleSearch::Outcome;

/// Gives each variable in turn its lowest, or highest, value that fits those before it.
std::optional<State> fill_greedily(const Model& model, bool highest_first, Monitor& monitor) {
  PartialState state(model);
  // Marking the neighbours' colours keeps the work linear in the degree.
  std::vector<Variable> barred_for(model.largest_domain(), model.variable_count());
  for (Variable v = 0; v < model.variable_count(); ++v) {
    if (v % 4096 == 0) monitor.check();
    for (const auto [f, position] : model.factors_of(v)) {
      if (model.table(f).kind() == Table::Kind::agreement && !model.table(f).allows(1)) {
        const Variable other = model.scope(f)[1 - position];
        if (other < v) barred_for[state.values()[other]] = v;
      }
    }
    for (Value tried = 0; state.size() == v; ++tried) {
      if (tried == model.domain(v)) return std::nullopt;
      const Value value = highest_first ? model.domain(v) - 1 - tried : tried;
      if (barred_for[value] != v && state.gain(value) != log_zero) state.push(value);
    }
  }
  return state.values();
}

FeasibleSearch search_by_elimination(const Model& model, Monitor& monitor) {
  const EliminationOptions cheap{.memory = std::uint64_t{1} << 28U, .seconds = 1};
  const Elimination elimination(model, monitor);
  if (!elimination.fits(Goal::samples, cheap)) return {};
  if (elimination.log_z(cheap, monitor) == log_zero) return {Outcome::none, {}};
  return {Outcome::found, elimination.sampler(cheap, monitor).sample(0, 0)};
}

}  // namespace

FeasibleSearch find_feasible_state(const Model& model, Monitor& monitor, std::uint64_t steps) {
  if (model.is_plainly_unsatisfiable()) return {Outcome::none, {}};
  for (const bool highest_first : {false, true}) {
    if (auto state = fill_greedily(model, highest_first, monitor)) {
      return {Outcome::found, std::move(*state)};
    }
  }
  FeasibleSearch search = search_by_backtracking(model, steps, monitor);
  if (search.outcome != Outcome::unknown) return search;
  QuietMonitor quiet(monitor);
  return search_by_elimination(model, quiet);
}

}  // namespace locus
