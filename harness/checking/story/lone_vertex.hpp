#pragma once

#include "locus/actors/vertex/life.hpp"
#include "locus/harness/checking/story/recorded_run.hpp"

namespace locus {

/// One vertex of a recorded run, made anew and taken through turns like those of the log.
class LoneVertex {
 public:
  LoneVertex(const RecordedRun& run, Vertex vertex);
  LoneVertex(const LoneVertex&) = delete;
  LoneVertex& operator=(const LoneVertex&) = delete;

  /// Whether it has halted, and this turn would not wake it.
  bool ignores(const LoggedTurn& turn) const { return life_.has_halted() && !turn.restarts; }
  /// Fills in the effects or the error. Returns false if it is a timer's, which no turn has set.
  bool take(LoggedTurn& turn);
  /// Those of the last turn.
  const std::vector<OperationEvent>& operations() const { return marks_.operations; }
  Output output() { return program_->output(setup_.first); }

 private:
  Style style_;
  std::vector<PortTable> ports_;
  RunSetup setup_;
  std::unique_ptr<Program> program_;
  MarkLog marks_;
  Life life_;
  Timers timers_;
};

}  // namespace locus
