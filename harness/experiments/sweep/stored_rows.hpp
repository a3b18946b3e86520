#pragma once

#include "locus/harness/experiments/sweep/row_ids.hpp"

namespace locus {

/// A row of an earlier run's results.
struct StoredRow {
  std::size_t line = 0;
  RowId id;
  /// As in a Measurement.
  std::vector<std::string> measures;
  CheckerCells from_checker;
  /// The cell of FilesRead.
  std::string files_read;
  /// The grid's columns in which it is blank, by their place.
  std::vector<bool> blank;
};

struct StoredResults {
  std::vector<StoredRow> rows;
  /// What the file has besides, and rewriting it would lose, in words. Empty if nothing.
  std::string additions;
};

/// Reads results as they were written, or as a spreadsheet has saved them again. Leaves out a last
/// line that a kill cut short, and rows that measured nothing. Throws an InputError.
StoredResults read_stored_results(const Sweep& sweep, const std::string& path,
                                  const Monitor& monitor);

}  // namespace locus
