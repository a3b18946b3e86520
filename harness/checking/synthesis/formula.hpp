#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "locus/harness/checking/synthesis/views.hpp"
#include "locus/models/base/monitor.hpp"

namespace locus::synthesis {

/// Constraints on the outputs of views, for the SAT solver CaDiCaL.
class Formula {
 public:
  /// Turns some constraints on and off.
  using Switch = int;

  /// The monitor's cancelling makes `solve` throw Interrupted.
  Formula(const Question& question, const Views& views, const Monitor& monitor);
  ~Formula();

  Switch new_switch() { return ++variables_; }
  /// As Views::constraint gives it. Without a switch, it always holds.
  void add(Words constraint, Switch on = 0);
  void fix(Switch which, bool is_on);

  /// Whether there are outputs that satisfy it. With `effort`, it gives up and returns nothing once
  /// that is used up. Effort is counted and not timed, so results do not depend on the machine.
  std::optional<bool> solve(std::span<const Switch> on = {}, std::int64_t* effort = nullptr);
  /// If there are none: whether the proof needs this switch.
  bool needs(Switch on) const;
  /// If there are: this view's. None for a view that is in no constraint.
  std::optional<Value> output(Word view) const;
  /// How many are in a constraint.
  Word view_count() const { return view_count_; }

 private:
  class Solver;

  /// The variable that says that the view has this output.
  int variable(Word view, Value value);
  void add_clause(Switch on);

  const Question& question_;
  const Views& views_;
  std::unique_ptr<Solver> solver_;
  /// By view, or 0.
  std::vector<int> first_variables_;
  int variables_ = 0;
  Word view_count_ = 0;
  std::vector<int> clause_;
};

}  // namespace locus::synthesis
