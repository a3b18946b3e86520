#pragma once

#include "locus/harness/sweep/sweep.hpp"

namespace locus {

/// The last cell of a row, as in v1-42-9f3c…: the version of the format, the sweep's seed, and a
/// fingerprint of all that decides the row's result.
struct RowId {
  static constexpr std::uint64_t current_version = 1;

  std::uint64_t version = current_version;
  std::uint64_t seed = 0;
  std::uint64_t fingerprint = 0;

  std::string text() const;
};

/// Nothing unless the text is a whole id. Only the version is read of a later version's.
std::optional<RowId> parse_row_id(std::string_view text);

/// Each row's fingerprint: of the command, the options, and the contents of the files and the code
/// that they name. Throws an InputError if two rows are the same.
std::vector<std::uint64_t> fingerprint_rows(const Sweep& sweep, std::uint64_t seed,
                                            const Monitor& monitor);

}  // namespace locus
