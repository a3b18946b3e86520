#pragma once

#include "locus/harness/experiments/sweep/sweep.hpp"

namespace locus {

class FileDigests;

/// The last cell of a row, as in v3-42-9f3c…: a version, the sweep's seed, and a fingerprint of all
/// that the user has put into the row. From version 2 on, that covers the modules and scripts of
/// Python and `exec:` code.
struct RowId {
  /// A release that alters any run raises it, so that older rows are repeated before a sweep grows.
  static constexpr std::uint64_t current_version = 3;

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
