#pragma once

#include <string>

#include "locus/harness/options/settings.hpp"

namespace locus {

/// Throws an InputError if one of the outputs is a file that `readers` names, or another output.
void reject_overwrites(const Settings& outputs, const Settings& readers);

/// Scenarios are shared, so an output that one names may replace only Locus's own of that kind.
/// Throws an InputError for a trace, page or metrics file that would replace anything else, and
/// for any output that would be a new hidden file, script or file of the system.
void reject_foreign_files(const Settings& settings);

/// The same for `out`, whose tables look like anyone's. So Locus marks those that it writes, in an
/// extended attribute. One without a mark is replaced only by the very same bytes.
class ResultGuard {
 public:
  /// Tells the settings' environment if the file that is there must stay as it is.
  ResultGuard(Settings& settings, std::string command);

  /// Marks the result, if it has been written meanwhile.
  void mark() const;

 private:
  std::string command_;
  std::string path_;
  std::string mark_before_;
};

}  // namespace locus
