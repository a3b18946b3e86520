#pragma once

#include "locus/harness/checking/hunt/priority_drawer.hpp"
#include "locus/harness/checking/hunt/rare_steps.hpp"

namespace locus {

/// How a run without further faults goes.
struct CalmRun {
  /// The mean delay of a link, and the least of the links' means.
  Time delay = 0;
  Time shortest_delay = 0;
  Time length = 0;
  std::uint32_t rounds = 0;
  /// Of its first steps, in the event style.
  std::vector<Time> step_times;
};

struct DrawnTrial {
  Trial trial;
  /// Up to this time it repeats an earlier one.
  Time fork = 0;
  /// It is of most interest up to this time.
  Time end = never;
};

/// Draws trials that suit a graph and the pace of a protocol on it.
class TrialDrawer {
 public:
  TrialDrawer(const TrialRunner& runner, CalmRun calm, const TurnLog& log);

  /// With a seed of its own, and up to `most_faults` faults at random places and times.
  DrawnTrial draw(std::uint32_t most_faults, bool by_priority, Random& random) const;
  /// The lead's trial up to its step, and a fault or two there.
  DrawnTrial draw_at(const RareSteps::Lead& lead, Random& random) const;
  bool has_priorities() const { return priorities_.are_allowed(!runner_.can_cut_short()); }
  /// A try without faults, in which one broadcast is very late for most of its receivers.
  DrawnTrial draw_torn(Random& random) const;
  bool can_tear() const { return priorities_.has_broadcasts() && priorities_.are_allowed(true); }
  bool has_kinds_to_aim() const { return !aimed_kinds_.empty(); }

  /// From now on, no packets are lost, duplicated or corrupted by chance.
  void stop_random_faults() { random_faults_ = false; }

 private:
  std::vector<std::string> draw_kinds(Trial& trial, Random& random) const;
  void stretch_delay(LinkProfile& link, Random& random) const;
  void draw_delays(LinkProfile& link, Random& random) const;
  void draw_problem(Trial& trial, Vertex odd_one, Random& random) const;

  FaultAim aim_at(Vertex vertex, Random& random) const;
  Time draw_length(Time longest, Random& random) const;
  /// Does nothing where that would break `--max-faulty` or `--max-strikes`, or cannot happen.
  bool strike(Trial& trial, const std::string& kind, const FaultAim& aim) const;
  void add_traitor(Trial& trial, const FaultAim& aim) const;
  void add_absence(Trial& trial, const FaultAim& aim) const;

  const TrialRunner& runner_;
  CalmRun calm_;
  Time tick_;
  PriorityDrawer priorities_;
  /// For a twin.
  std::vector<std::string> inputs_;
  std::vector<std::string> aimed_kinds_;
  bool random_faults_ = true;
};

}  // namespace locus
