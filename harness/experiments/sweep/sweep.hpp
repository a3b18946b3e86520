#pragma once

#include "locus/harness/experiments/sweep/grid.hpp"
#include "locus/harness/experiments/sweep/measures.hpp"

namespace locus {

class Results;
class RowExecutor;

/// A command, and all the settings to run it with.
struct Sweep {
  Experiment experiment;
  Grid grid;
  /// Whether the grid has a seed of its own. Otherwise the results keep the one that was drawn.
  bool seeded = false;
};

/// Runs the rows that the results lack, and adds each as it ends. `executor` may be null. The
/// rows that it leaves run here.
void run_sweep(const Sweep& sweep, Results& results, unsigned threads, RowExecutor* executor,
               Monitor& monitor = no_monitor());

}  // namespace locus
