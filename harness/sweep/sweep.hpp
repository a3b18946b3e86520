#pragma once

#include "locus/harness/sweep/grid.hpp"
#include "locus/harness/sweep/measures.hpp"

namespace locus {

class Results;
class Workers;

/// A command, and all the settings to run it with.
struct Sweep {
  const Experiment& experiment;
  Grid grid;
  /// Whether the grid has a seed of its own. Otherwise the results keep the one that was drawn.
  bool seeded = false;
};

/// Runs the rows that the results lack, and adds each as it ends. `workers` may be null. Rows that
/// name a user's code run here in any case, and so do those that are left when no worker is.
void run_sweep(const Sweep& sweep, Results& results, unsigned threads, Workers* workers,
               Monitor& monitor = no_monitor());

}  // namespace locus
