#pragma once

#include "locus/harness/experiments/sweep/measures.hpp"
#include "locus/harness/inputs/grid.hpp"

namespace locus {

class FileDigests;
class Results;
class RowExecutor;
struct RowIds;

/// A command, and all the options to run it with.
struct Sweep {
  Experiment experiment;
  Grid grid;
  /// Whether the grid has a seed of its own. Otherwise the results keep the one that was drawn.
  bool seeded = false;
  // In these two, `seed` stands in for the option if that was not given.
  std::function<Measurement(std::size_t row, std::uint64_t seed, unsigned threads, const Monitor&)>
      measure_row;
  std::function<RowIds(std::size_t row, std::uint64_t seed, FileDigests&)> ids_of_row;
  /// The user's code that the row runs, as the options name it.
  std::function<std::vector<std::string>(std::size_t row)> code_of_row;
};

/// Runs the rows that the results lack, and adds each as it ends. `executor` may be null. The
/// rows that it leaves run here.
void run_sweep(const Sweep& sweep, Results& results, unsigned threads, RowExecutor* executor,
               Monitor& monitor = no_monitor());

}  // namespace locus
