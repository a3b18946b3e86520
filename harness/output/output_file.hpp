#pragma once

#include <cstdio>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>

namespace locus {

struct OutputPath {
  /// Empty where no file is wanted.
  std::string path;
  /// If set, a file that is there may only be replaced by the same bytes. At the first difference
  /// this is thrown, as an InputError.
  std::string objection;
};

/// A file that appears whole, at commit(), or not at all. Until then any older file is untouched.
/// Open it before the work starts, so that a bad path costs no time.
class OutputFile {
 public:
  explicit OutputFile(std::string path, const std::string& objection = "");
  explicit OutputFile(const OutputPath& place) : OutputFile(place.path, place.objection) {}
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  const std::string& path() const { return path_; }
  void write(std::string_view bytes);
  void commit();

 private:
  std::string path_;
  std::string target_;
  /// Empty when writing straight to a pipe, a device or a descriptor that we inherited.
  std::string draft_;
  std::FILE* stream_ = nullptr;
  /// The file that the new one must equal, if it is protected, and what to say if not.
  std::ifstream protected_;
  std::string objection_;
};

/// None where no file is wanted.
inline std::optional<OutputFile> open_if_wanted(const OutputPath& place) {
  return place.path.empty() ? std::nullopt : std::make_optional<OutputFile>(place);
}

/// Where writing to `path` would lead, through symbolic links, even if nothing is there yet. The
/// likes of /dev/stdout end at their descriptor in /proc.
std::string follow_links(const std::string& path);

/// A new temporary folder that only this user can enter. It ends in a slash.
std::string make_private_folder();

/// The extension in lower case, with its dot.
std::string extension_of(const std::string& path);

/// Users' text as a CSV field, quoted where needed, that no spreadsheet takes for a formula.
std::string csv_field(std::string_view text);
/// A cell that was read from such a file, without the apostrophe that csv_field has added.
std::string_view unguarded(std::string_view cell);

}  // namespace locus
