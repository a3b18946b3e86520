#pragma once

#include <map>
#include <memory>
#include <string>

#include "locus/models/graph/limits.hpp"
#include "locus/models/readers/text_file.hpp"

namespace locus {

/// The text of files, by the path under which they are read.
using FileContents = std::map<std::string, std::string>;

/// Where a command's input comes from: by default, this machine's files. With the two other kinds,
/// input is read on one machine and parsed again on another, which opens no file.
class InputSource {
 public:
  /// It keeps a copy of what it, or any copy of it, reads.
  static InputSource recording();
  /// There are no files but these.
  static InputSource only(FileContents files);

  /// As read_text.
  std::string read(const std::string& path, const Monitor& monitor = no_monitor()) const;
  bool exists(const std::string& path) const;
  /// Ends the recording, if there is one, and returns it.
  FileContents take_recording();

  GraphLimits graph_limits;

 private:
  std::shared_ptr<FileContents> recorded_;
  std::shared_ptr<const FileContents> supplied_;
};

}  // namespace locus
