#include "locus/harness/checking/synthesis/formula.hpp"

#include <cadical.hpp>

namespace locus::synthesis {

class Formula::Solver final : public CaDiCaL::Solver, public CaDiCaL::Terminator {
 public:
  explicit Solver(const Monitor& watching) : monitor(watching) {
    set("quiet", 1);
    connect_terminator(this);
  }

  bool terminate() override { return (effort != nullptr && --*effort < 0) || monitor.cancelled(); }

  const Monitor& monitor;
  std::int64_t* effort = nullptr;
};

Formula::Formula(const Question& question, const Views& views, const Monitor& monitor)
    : question_(question), views_(views), solver_(std::make_unique<Solver>(monitor)) {}

Formula::~Formula() {
  solver_->disconnect_terminator();
}

int Formula::variable(Word view, Value value) {
  if (view >= first_variables_.size()) first_variables_.resize(views_.table().size());
  int& first = first_variables_[view];
  if (first == 0) {
    first = variables_ + 1;
    const Value outputs = question_.outputs_for(views_.degree(view));
    variables_ += static_cast<int>(outputs);
    // Colours can be renamed in the order in which they first appear.
    const bool are_alike = question_.model.parameters.family == Family::coloring;
    // Constraints only forbid, so a view that gets several outputs can take any of them.
    for (Value it = 0; it < outputs && (!are_alike || it <= view_count_); ++it)
      solver_->add(first + static_cast<int>(it));
    solver_->add(0);
    ++view_count_;
  }
  return first + static_cast<int>(value);
}

void Formula::add_clause(Switch on) {
  for (const int literal : clause_) solver_->add(literal);
  if (on != 0) solver_->add(-on);
  solver_->add(0);
  clause_.clear();
}

void Formula::add(Words constraint, Switch on) {
  const Words rest = constraint.subspan(1);
  if (constraint[0] == Rule::pairing) {
    for (const std::size_t own : {0, 2}) {
      const std::size_t other = 2 - own;
      for (Value value = 0; value <= views_.degree(rest[other]); ++value) {
        if (value == rest[other + 1] + 1) continue;
        clause_ = {-variable(rest[own], rest[own + 1] + 1), -variable(rest[other], value)};
        add_clause(on);
      }
    }
    return;
  }
  for (const Word view : rest) variable(view, 0);
  for (const Value value : question_.bans[constraint[0]]) {
    clause_.push_back(-variable(rest[clause_.size()], value));
    if (clause_.size() == rest.size()) add_clause(on);
  }
}

void Formula::fix(Switch which, bool is_on) {
  clause_ = {is_on ? which : -which};
  add_clause(0);
}

std::optional<bool> Formula::solve(std::span<const Switch> on, std::int64_t* effort) {
  solver_->reserve(variables_);
  for (const Switch it : on) solver_->assume(it);
  solver_->effort = effort;
  constexpr int satisfiable = 10;
  const int result = solver_->solve();
  if (result != 0) return result == satisfiable;
  solver_->monitor.check();
  return std::nullopt;
}

bool Formula::needs(Switch on) const {
  return solver_->failed(on);
}

std::optional<Value> Formula::output(Word view) const {
  if (view >= first_variables_.size() || first_variables_[view] == 0) return std::nullopt;
  Value value = 0;
  while (solver_->val(first_variables_[view] + static_cast<int>(value)) < 0) ++value;
  return value;
}

}  // namespace locus::synthesis
