#include "locus/harness/checking/grading/places.hpp"

#include <algorithm>
#include <cstdlib>

#include "locus/harness/output/output_file.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

void open_up(const std::filesystem::path& folder) {
  std::error_code ignored;
  std::filesystem::permissions(folder, std::filesystem::perms::owner_all, ignored);
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    if (std::filesystem::is_directory(entry.symlink_status(ignored))) open_up(entry);
  }
}

}  // namespace

std::filesystem::path full_path(const std::filesystem::path& path) {
  return (std::filesystem::current_path() / path / "").lexically_normal().parent_path();
}

std::filesystem::path real_path(const std::filesystem::path& path) {
  std::error_code unreadable;
  const std::filesystem::path real =
      std::filesystem::weakly_canonical(std::filesystem::current_path() / path, unreadable);
  return full_path(unreadable ? path : real);
}

bool lies_in(const std::filesystem::path& path, const std::filesystem::path& folder) {
  return std::ranges::mismatch(path, folder).in2 == folder.end();
}

std::vector<std::filesystem::path> paths_in(const char* variable) {
  const char* value = std::getenv(variable);
  std::vector<std::filesystem::path> paths;
  if (value == nullptr || *value == '\0') return paths;
  for (const std::string_view part : split(value, ':')) paths.push_back(full_path(part));
  return paths;
}

bool is_installed_program(const std::filesystem::path& file) {
  const std::filesystem::path folder = file.parent_path();
  const std::filesystem::path here = std::filesystem::current_path();
  std::error_code unreadable;
  const bool is_in_prefix = folder.filename() == "bin" && !lies_in(folder, here) &&
                            std::filesystem::is_directory(folder / "../lib", unreadable) &&
                            (lies_in(folder, "/usr") || lies_in(folder, "/opt"));
  return is_in_prefix || (folder != here && std::ranges::count(paths_in("PATH"), folder) > 0);
}

PrivateFolder::PrivateFolder() : path_(real_path(make_private_folder()).string() + '/') {}

PrivateFolder::~PrivateFolder() {
  std::error_code error;
  std::filesystem::remove_all(path_, error);
  if (!error) return;
  // A submission may have taken our rights away.
  open_up(path_);
  std::filesystem::remove_all(path_, error);
}

std::string PrivateFolder::write(const std::string& name, std::string_view text) const {
  OutputFile file(path(name));
  file.write(text);
  file.commit();
  return file.path();
}

}  // namespace locus
