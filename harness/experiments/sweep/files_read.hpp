#pragma once

#include <map>
#include <string>
#include <string_view>

#include "locus/harness/experiments/sweep/file_digests.hpp"
#include "locus/harness/experiments/sweep/measures.hpp"

namespace locus {

/// The cell that says which files a row's code has read, besides those in its fingerprint, as in
/// `data.json=9f3c…; optional.txt=missing; ?`, or `none`. The question mark stands for any others.
struct FilesRead {
  /// It is added to the table with the first row that needs it.
  static constexpr std::string_view column = "files_read";

  /// A blank, as in an older table, counts as a question mark, and so does what cannot be
  /// understood.
  explicit FilesRead(std::string_view cell);
  FilesRead(const Measurement& measurement, FileDigests& digests);

  std::string cell() const;
  /// Throws an InputError, which begins with `place`, if one of the files is there and has changed.
  /// Returns whether all are there, which they need not be after a move.
  bool check(FileDigests& digests, const std::string& place) const;
  /// Whether they have the same names and contents, in whatever folders.
  bool is_like(const FilesRead& other) const;

  /// By path, from the working folder if the file is in there.
  std::map<std::string, std::string> checksums;
  bool is_incomplete = false;
};

}  // namespace locus
