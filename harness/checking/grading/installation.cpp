#include "locus/harness/checking/grading/installation.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "locus/harness/checking/grading/places.hpp"
#include "locus/harness/hosting/conversation.hpp"
#include "locus/models/base/error.hpp"

namespace locus {
namespace {

using Paths = std::vector<std::filesystem::path>;

bool holds_any(const std::filesystem::path& folder, const Paths& secret) {
  return std::ranges::any_of(secret, [&](const auto& it) { return lies_in(it, folder); });
}

/// Landlock only allows, so to leave out /usr/src/course is to name all that lies beside it.
void add_all_but(const Paths& secret, const std::filesystem::path& place,
                 std::set<std::string>& found) {
  if (!holds_any(place, secret)) {
    found.insert(place);
  } else if (std::ranges::count(secret, place) == 0) {
    std::error_code unreadable;
    for (const auto& entry : std::filesystem::directory_iterator(place, unreadable)) {
      if (!entry.is_symlink(unreadable)) add_all_but(secret, entry, found);
    }
  }
}

/// Where the environment says that languages keep their programs and modules.
Paths folders_of_languages() {
  Paths folders;
  for (const char* variable :
       {"PATH", "LD_LIBRARY_PATH", "CLASSPATH", "GEM_HOME", "GEM_PATH", "GOROOT", "JAVA_HOME",
        "JULIA_DEPOT_PATH", "NODE_PATH", "PERL5LIB", "RUBYLIB", "RUSTUP_HOME"}) {
    std::ranges::move(paths_in(variable), std::back_inserter(folders));
  }
  for (const std::filesystem::path& programs : paths_in("PATH")) {
    if (programs.filename() != "bin" && programs.filename() != "shims") continue;
    for (const char* part : {"lib", "libexec", "installs", "versions"}) {
      std::error_code unreadable;
      if (std::filesystem::is_directory(programs.parent_path() / part, unreadable))
        folders.push_back(programs.parent_path());
    }
  }
  return folders;
}

}  // namespace

Installation::Installation(const Monitor& monitor) try {
  // It loads no code, and on a busy machine it may take long.
  Conversation python(
      {.module = "locus/vertex.py", .timeout = std::chrono::minutes(10), .monitor = &monitor},
      "sources");
  python.ask() += "{\"installation\":true}\n";
  const nlohmann::json answer = python.answer({"program", "modules", "folders"});
  answer.at("program").get_to(python_);
  answer.at("folders").get_to(python_folders_);
  answer.at("modules").get_to(modules_);
} catch (const HostFailure& failure) {
  throw Refusal("Python does not run: {}", failure.what());
}

std::vector<std::string> Installation::readable(Paths secret) const {
  secret.insert(secret.end(), {".", std::filesystem::temp_directory_path()});
  for (const std::filesystem::path& home : paths_in("HOME"))
    secret.push_back(home / ".local/share");
  std::ranges::transform(secret, secret.begin(), real_path);
  std::set<std::string> found{"/proc", "/sys"};
  for (const char* folder : {"/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc", "/opt",
                             "/nix/store", "/gnu/store", "/snap"}) {
    add_all_but(secret, real_path(folder), found);
  }
  Paths folders = folders_of_languages();
  folders.insert(folders.end(), python_folders_.begin(), python_folders_.end());
  // A virtual environment in the course's folder is not allowed as a whole.
  const std::filesystem::path python = python_;
  folders.insert(folders.end(), {python, python.parent_path().parent_path() / "pyvenv.cfg"});
  for (const std::filesystem::path& folder : folders) {
    if (!holds_any(real_path(folder), secret)) found.insert(real_path(folder));
  }
  return {found.begin(), found.end()};
}

}  // namespace locus
