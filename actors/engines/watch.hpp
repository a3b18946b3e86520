#pragma once

#include <deque>
#include <map>
#include <mutex>

#include "locus/actors/core/run_input.hpp"
#include "locus/actors/engines/deadlines.hpp"
#include "locus/actors/faults/scenery.hpp"

namespace locus {

/// Shows a run to its checker while it goes on: the invariant after each round or changed output,
/// the conditions then too, and the measures at their times. Vertices of a round-style run may be
/// rounds apart, so their outputs wait here until all have finished the round. In the event style,
/// the turns that faults cause are shown before all others of that instant, as `explore` takes
/// them.
class Watch final : public OutputListener {
 public:
  explicit Watch(const RunInput& input);

  void created(Vertex v, Output output) override;
  void stepped(Vertex v, std::uint32_t round, std::optional<Output> output, bool is_last) override;
  void reacted(Vertex v, Time now, Stimulus::Kind cause, Output output) override;

  /// Checks and measures the end of the run, and adds all that was found to the result.
  void conclude(RunResult& result);

 private:
  struct OpenRound {
    Vertex steps = 0;
    Vertex last_steps = 0;
    std::vector<std::pair<Vertex, Output>> outputs;
  };

  /// These throw RunFailure.
  void show_turn(Vertex v, Time now, Output output);
  void show_held_turns();
  void hold_invariant(Moment moment);
  void note_conditions(Moment moment);
  void hold_deadlines(Moment moment);
  /// Measures and holds the deadlines, for all that is due before this moment.
  void pass_time(Moment moment);
  void measure(Moment moment);
  [[noreturn]] void fail(Moment moment, const std::string& cause);
  Scene scene_at(Moment moment);

  Checking checking_;
  Checker::Duties duties_;
  bool in_rounds_;
  std::unique_ptr<Inspector> inspector_;
  Scenery scenery_;
  RunLimits limits_;
  std::optional<Deadlines> deadlines_;

  std::mutex mutex_;
  /// From round `latest_ + 1` on.
  std::deque<OpenRound> open_rounds_;
  /// In rounds, how many vertices still step; in the event style, how many have yet to start.
  Vertex awaited_ = 0;
  std::vector<bool> is_awaited_;
  /// By instant, the last vertex to which a fault gives a turn then.
  std::map<Time, Vertex> last_struck_;
  /// Of the instant `latest_`.
  std::vector<std::pair<Vertex, Output>> held_turns_;
  Moment latest_ = -1;
  Moment next_measurement_ = 0;
  Moment last_measurement_ = -1;
  std::vector<SeriesRow> series_;
  std::optional<RunFailure> failure_;
  std::optional<std::string> overdue_;
  Moment failed_at_ = 0;
  std::vector<Output> outputs_at_failure_;
};

/// Removes the outputs of vertices that have stopped or left, by the end of a complete run.
void hide_lost_outputs(const RunInput& input, RunResult& result);

/// Lets the options' checker judge a complete run, unless it has done so. It cannot watch it.
void check_outputs(const RunInput& input, RunResult& result);

}  // namespace locus
