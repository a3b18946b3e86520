#pragma once

#include <optional>
#include <string>
#include <vector>

#include "locus/harness/output/report.hpp"
#include "locus/harness/runs/scenario.hpp"

namespace locus {

struct StoryLine {
  enum class Kind : std::uint8_t { loop, fault, change, step, loss, wait };

  Kind kind = Kind::step;
  /// With the vertex, a step's `round` or `turn` finds it in a trace.
  Vertex vertex = 0;
  std::optional<Duration> time;
  std::optional<std::uint32_t> round;
  std::optional<std::uint32_t> turn;
  std::string text;
  /// For a step, the places of the lines that sent what it gets.
  std::vector<std::size_t> causes;
};

/// The events that led to a failure, in order.
struct Story {
  std::vector<StoryLine> lines;
  /// How many steps the run took; 0 if it was not followed to its end.
  std::size_t steps = 0;
  bool is_endless = false;
  /// Whether one of its lines opens a loop, which the rest make up.
  bool has_loop = false;
  /// Of the run that it tells, as in RunResult.
  std::vector<Output> outputs;
};

/// Runs the request again on `simulated`. One that `is_endless`, and fails by a limit on
/// rounds or messages, is not followed to its end. Nothing if it does not fail.
std::optional<Story> tell_story(const Scenario& request, bool is_endless, const Monitor& monitor);

/// That a run has come out differently when it was repeated.
void warn_of_hidden_state(Report& report, const Scenario& request);

/// All that a run does up to the end of `loop`, the times or the rounds that then repeat.
Story tell_loop(Scenario request, Period loop, const Monitor& monitor);

/// As `story`, in the JSON and the summary.
void report_story(Report& report, const Story& story, const Graph& graph);

}  // namespace locus
