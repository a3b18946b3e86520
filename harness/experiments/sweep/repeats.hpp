#pragma once

#include <string>
#include <vector>

#include "locus/harness/experiments/sweep/stored_rows.hpp"

namespace locus {

/// A stored row, and its place in the grid.
struct ResumedRow {
  std::size_t row = 0;
  const StoredRow* stored = nullptr;
};

/// Sees to it that what the rows' code reads is as it was. It compares the files that a row lists,
/// and where those may not be all, or an older release wrote the rows, it runs some of them again.
/// Throws an InputError if one differs. `path` is the table's. Returns how many rows it has run.
std::size_t confirm_rows(const Sweep& sweep, const std::vector<ResumedRow>& rows,
                         const std::string& path, FileDigests& digests, unsigned threads);

}  // namespace locus
