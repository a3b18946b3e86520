#pragma once

#include <cstdio>
#include <string>
#include <string_view>

namespace locus {

/// A file that appears whole, at commit(), or not at all. Until then any older file is untouched.
/// Open it before the work starts, so that a bad path costs no time.
class OutputFile {
 public:
  explicit OutputFile(std::string path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  const std::string& path() const { return path_; }
  void write(std::string_view bytes);
  void commit();

 private:
  std::string path_;
  std::string target_;
  /// Empty when writing straight to a pipe or a device.
  std::string draft_;
  std::FILE* stream_ = nullptr;
};

/// The extension in lower case, with its dot.
std::string extension_of(const std::string& path);

/// Users' text as a CSV field, quoted where needed, that no spreadsheet takes for a formula.
std::string csv_field(std::string_view text);

}  // namespace locus
