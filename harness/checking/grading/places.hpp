#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace locus {

/// Absolute, and without `..` or a slash at its end. Links stay as they are.
std::filesystem::path full_path(const std::filesystem::path& path);
/// The same through all links.
std::filesystem::path real_path(const std::filesystem::path& path);
/// Whether it is the folder itself or below it, by the names alone.
bool lies_in(const std::filesystem::path& path, const std::filesystem::path& folder);
/// The paths in a variable such as PATH.
std::vector<std::filesystem::path> paths_in(const char* variable);
/// Whether this full path is in a folder of PATH, or in one such as /opt/jdk/bin.
bool is_installed_program(const std::filesystem::path& file);

/// A folder that only this user can enter, and which goes with this object.
class PrivateFolder {
 public:
  PrivateFolder();
  PrivateFolder(const PrivateFolder&) = delete;
  PrivateFolder& operator=(const PrivateFolder&) = delete;
  ~PrivateFolder();

  std::string path(const std::string& name) const { return path_ + name; }
  /// Returns its path.
  std::string write(const std::string& name, std::string_view text) const;

 private:
  std::string path_;
};

}  // namespace locus
