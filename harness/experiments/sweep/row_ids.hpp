#pragma once

#include "locus/harness/experiments/sweep/sweep.hpp"

namespace locus {

class FileDigests;

/// The last cell of a row, as in v1-42-9f3c…: the version of the format, the sweep's seed, and a
/// fingerprint of all that decides the row's result. Version 2 is for rows that run Python or
/// `exec:` code, and covers the modules and scripts as well.
struct RowId {
  static constexpr std::uint64_t current_version = 2;

  std::uint64_t version = current_version;
  std::uint64_t seed = 0;
  std::uint64_t fingerprint = 0;

  std::string text() const;
};

/// Nothing unless the text is a whole id. Only the version is read of a later version's.
std::optional<RowId> parse_row_id(std::string_view text);

struct RowIds {
  RowId current;
  /// The fingerprint that a table of version 1 has for the row.
  std::uint64_t first_version = 0;
};

/// Throws an InputError if two rows are the same.
std::vector<RowIds> ids_of_rows(const Sweep& sweep, std::uint64_t seed, FileDigests& digests);

}  // namespace locus
