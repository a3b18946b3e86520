#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace locus {

/// The text of files, by the path under which they are read.
using FileContents = std::map<std::string, std::string>;

/// Changes what read_text does on this thread, for as long as it lives. So input is read on one
/// machine and parsed again on another, which opens no file.
class FileScope {
 public:
  enum class Mode : std::uint8_t {
    /// Files are read, and copied into `files`.
    record,
    /// There are no files but `files`.
    supply,
  };

  FileScope(Mode mode, FileContents& files);
  FileScope(const FileScope&) = delete;
  FileScope& operator=(const FileScope&) = delete;
  ~FileScope();

  /// Ends this thread's recording, and returns it.
  static FileContents take_recording();

  /// The text, if files are supplied. Throws an InputError if this one is not among them.
  static const std::string* supplied(const std::string& path);
  static void note(const std::string& path, const std::string& text);
  /// Whether there is such a file, among the supplied ones or else on disk.
  static bool exists(const std::string& path);

 private:
  Mode mode_;
  FileContents* files_;
  FileScope* outer_;
};

}  // namespace locus
