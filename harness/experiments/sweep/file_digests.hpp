#pragma once

#include <boost/crc.hpp>
#include <exception>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "locus/harness/hosting/user_code.hpp"
#include "locus/models/base/error.hpp"

namespace locus {

/// CRC-64/XZ.
using Checksum = boost::crc_optimal<64, 0x42f0e1eba9ea3693, ~0ULL, ~0ULL, true, true>;

InputError changed_under_sweep(const std::string& path);

/// Stands a file's contents in for its folder, so that a sweep can be moved but not its input
/// changed.
class FileDigests {
 public:
  explicit FileDigests(const Monitor& monitor) : monitor_(monitor) {}

  const Monitor& monitor() const { return monitor_; }

  /// The path itself if it is no file. Throws an InputError if the file has changed since the first
  /// call.
  const std::string& of(const std::string& path);
  /// Of all the files that hold this code, in an order that moving them keeps.
  std::vector<std::string> of_sources(const UserCode& code);
  /// Whether this full path has been among those.
  bool is_source(const std::string& path) const { return all_sources_.contains(path); }

  /// Throws the reason why some code's imports could not be found, if that happened.
  void require_all_sources() const;

 private:
  struct Digest {
    std::filesystem::file_time_type written;
    std::string text;
  };

  std::string compute(const std::string& path) const;

  const Monitor& monitor_;
  std::map<std::string, Digest> known_;
  std::map<std::string, std::vector<std::string>> sources_;
  std::set<std::string> all_sources_;
  std::exception_ptr sources_failure_;
};

}  // namespace locus
