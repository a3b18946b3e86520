#include "locus/harness/checking/synthesis/witness.hpp"

#include <algorithm>

#include "locus/harness/checking/synthesis/formula.hpp"

namespace locus::synthesis {
namespace {

/// By constraint, whether one proof needs it.
std::vector<bool> core_of(const Question& question, const WordTable& constraints,
                          const Views& views, const Monitor& monitor) {
  Formula formula(question, views, monitor);
  std::vector<Formula::Switch> switches;
  for (Word i = 0; i < constraints.size(); ++i)
    formula.add(constraints[i], switches.emplace_back(formula.new_switch()));
  formula.solve(switches);
  std::vector<bool> core(switches.size());
  for (Word i = 0; i < core.size(); ++i) core[i] = formula.needs(switches[i]);
  return core;
}

/// Leaves out one labelling after another, as far as a few seconds allow.
void shrink(Witness& witness, const Question& question, Views& views, const Monitor& monitor) {
  constexpr std::int64_t most_effort = 200'000;
  constexpr std::int64_t most_for_one = 10'000;
  Formula formula(question, views, monitor);
  std::vector<Formula::Switch> open;
  for (const Labelling& labelling : witness.labellings) {
    monitor.check();
    open.push_back(formula.new_switch());
    views.look(labelling);
    for (const Rule& rule : labelling.arena->rules)
      formula.add(views.constraint(labelling, rule), open.back());
  }
  bool is_minimal = true;
  // The first labellings are open, and those after them have been kept.
  for (std::int64_t left = most_effort; !open.empty() && left > 0;) {
    const Formula::Switch last = open.back();
    open.pop_back();
    std::int64_t effort = most_for_one;
    const std::optional<bool> is_solvable = formula.solve(open, &effort);
    left -= most_for_one - effort + std::ssize(open) / 10;
    is_minimal &= is_solvable.has_value();
    if (is_solvable.value_or(true)) {
      formula.fix(last, true);
      continue;
    }
    std::vector<Formula::Switch> needed;
    std::vector<Formula::Switch> spare{last};
    for (std::size_t i = 0; i < open.size(); ++i) {
      const bool is_needed = formula.needs(open[i]);
      if (is_needed) std::swap(witness.labellings[needed.size()], witness.labellings[i]);
      (is_needed ? needed : spare).push_back(open[i]);
    }
    const auto first = witness.labellings.begin() + std::ssize(needed);
    witness.labellings.erase(first, first + std::ssize(spare));
    for (const Formula::Switch it : spare) formula.fix(it, false);
    open = std::move(needed);
  }
  witness.is_minimal = is_minimal && open.empty();
}

}  // namespace

void find_witness(Witness& witness, const Question& question, const std::vector<Patch>& patches,
                  std::optional<Word> id_range, const WordTable& constraints, Views& views,
                  const Monitor& monitor) {
  std::vector<bool> is_lacking = core_of(question, constraints, views, monitor);
  std::vector<Labelling> labellings;
  for (const Patch& patch : patches) {
    patch.for_each_way(id_range, 0, [&](const Labelling& part) {
      monitor.check();
      views.look(part, patch.ball);
      if (!is_lacking.at(constraints.find(views.constraint(part, *patch.rule)))) return;
      const Labelling& whole = labellings.emplace_back(patch.completed(part, id_range.has_value()));
      views.look(whole);
      for (const Rule& rule : whole.arena->rules)
        is_lacking.at(constraints.find(views.constraint(whole, rule))) = false;
    });
  }
  witness.labellings = std::move(labellings);
  shrink(witness, question, views, monitor);
}

}  // namespace locus::synthesis
