#include "locus/harness/checking/grading/submissions.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "locus/harness/checking/grading/places.hpp"
#include "locus/harness/hosting/code_files.hpp"
#include "locus/harness/options/catalogue.hpp"
#include "locus/harness/output/output_file.hpp"
#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

namespace fs = std::filesystem;

bool mentions(std::string_view text, std::string_view words) {
  return text.find(words) != std::string_view::npos;
}

bool has_handlers(std::string_view text) {
  return mentions(text, "def step(") || mentions(text, "def on_start(") ||
         mentions(text, "def on_message(");
}

bool is_protocol(const fs::path& file) {
  if (extension_of(file) != ".py") return false;
  const std::string text = source_text(file);
  return has_handlers(text) && (mentions(text, "Vertex") || mentions(text, "self.output"));
}

/// What students/*.py catches besides the submissions.
bool is_mere_helper(const fs::path& file) {
  const std::string text = source_text(file);
  return extension_of(file) == ".py" && !text.empty() && !has_handlers(text) &&
         !mentions(text, "Vertex");
}

std::vector<fs::path> paths_named_by(const std::string& name) {
  const UserCode code{.name = name};
  if (code.kind() != UserCode::Kind::exec) return {full_path(name)};
  std::vector<fs::path> paths;
  for (const std::string& file : files_named_by(code)) {
    if (!is_installed_program(full_path(file))) paths.push_back(full_path(file));
  }
  for (const std::string& folder : folders_named_by(code)) {
    if (!lies_in(fs::current_path(), real_path(folder))) paths.push_back(full_path(folder));
  }
  return paths;
}

/// Without hidden folders, virtual environments, and links that lead out. None if it is too much to
/// copy for every case.
std::optional<std::vector<fs::path>> all_in(const fs::path& folder) {
  constexpr std::size_t most_files = 5000;
  constexpr std::uintmax_t most_bytes = 256U << 20U;
  std::vector<fs::path> all{folder};
  std::uintmax_t bytes = 0;
  for (fs::recursive_directory_iterator it(folder); it != fs::end(it); ++it) {
    const std::string name = it->path().filename();
    if (it->is_directory() && (name[0] == '.' || name == "__pycache__" || name == "__MACOSX" ||
                               fs::exists(it->path() / "pyvenv.cfg"))) {
      it.disable_recursion_pending();
    } else if (!it->is_symlink() || lies_in(real_path(*it), real_path(folder))) {
      if (it->is_regular_file()) bytes += it->file_size();
      if (it->is_regular_file() || it->is_directory()) all.push_back(*it);
    }
    if (all.size() > most_files || bytes > most_bytes) return std::nullopt;
  }
  return all;
}

/// Those that define a protocol, or import one, and that no other of them imports.
std::vector<fs::path> protocols_among(const std::vector<fs::path>& files) {
  const std::set<fs::path> inside(files.begin(), files.end());
  std::set<fs::path> found;
  std::set<fs::path> imported;
  for (const fs::path& file : files) {
    const std::string text = extension_of(file) == ".py" ? source_text(file) : "";
    if (!has_handlers(text) && !mentions(text, "\nclass ")) continue;
    const auto modules = mentioned_modules({file}, files[0],
                                           [&](const fs::path& it) { return inside.contains(it); });
    if (!is_protocol(file) && std::ranges::none_of(modules, is_protocol)) continue;
    found.insert(file);
    imported.insert(modules.begin(), modules.end());
  }
  std::vector<fs::path> leaves;
  std::ranges::set_difference(found, imported, std::back_inserter(leaves));
  if (leaves.empty()) leaves.assign(found.begin(), found.end());
  return leaves;
}

void choose_protocol(const fs::path& folder, Submission& it) {
  const auto files = all_in(folder);
  if (!files) {
    it.objection = "the folder has over 5,000 files or 256 MiB; name the protocol in it";
    return;
  }
  it.files.insert(files->begin(), files->end());
  std::vector<fs::path> found = protocols_among(*files);
  // One that is broken past recognition gets the message of its own mistake.
  for (const char* extension : {".so", ".py"}) {
    if (!found.empty()) break;
    std::ranges::copy_if(*files, std::back_inserter(found),
                         [&](const fs::path& file) { return extension_of(file) == extension; });
  }
  const auto as_named = [&](const fs::path& file) {
    return (it.name / file.lexically_relative(folder)).string();
  };
  if (found.size() == 1) {
    it.protocol = as_named(found[0]);
  } else if (found.empty()) {
    it.objection = "there is no FILE.py or FILE.so in the folder";
    it.is_to_blame = files->size() == 1;
  } else {
    it.objection = fmt::format("the protocol could be {} or {}; name the files, as in FOLDER/*.py",
                               in_quotes(as_named(found[0])), in_quotes(as_named(found[1])));
  }
}

}  // namespace

Roster::Roster(std::vector<std::string> names, const std::vector<std::string>& teachers,
               const Installation& installation)
    : names_(std::move(names)), installation_(installation) {
  for (const std::string& file : teachers) teachers_.insert(real_path(file));
  private_ = teachers_;
  std::map<fs::path, std::size_t> visits;
  for (const std::string& name : names_) {
    for (const fs::path& path : named_.emplace_back(paths_named_by(name))) {
      const fs::path real = real_path(path.parent_path()) / path.filename();
      if (std::error_code unreadable;
          name.starts_with("exec:") && fs::is_directory(path, unreadable)) {
        ++visits[real];
      } else if (name.starts_with("exec:") || !is_mere_helper(path)) {
        private_.insert(real);
      }
    }
  }
  // A folder that several commands enter is nobody's own.
  for (const auto& [folder, count] : visits) {
    if (count == 1) private_.insert(folder);
  }
  for (std::size_t row = 0; row < size(); ++row) {
    std::error_code unreadable;
    if (!fs::is_directory(names_[row], unreadable) || is_alone_in(names_[row], row)) continue;
    throw InputError(
        "{} is a folder with more than one student's work; name the files in it, as in FOLDER/*.py",
        in_quotes(names_[row]));
  }
}

bool Roster::is_private(const fs::path& path) const {
  for (fs::path place = real_path(path); place.has_relative_path(); place = place.parent_path()) {
    if (private_.contains(place)) return true;
  }
  return false;
}

std::vector<fs::path> Roster::folders() const {
  std::set<fs::path> all;
  for (const fs::path& path : private_) all.insert(path.parent_path());
  return {all.begin(), all.end()};
}

bool Roster::is_alone_in(const fs::path& folder, std::size_t row) const {
  const fs::path real = real_path(folder);
  std::vector<fs::path> common = paths_in("HOME");
  common.insert(common.end(), {fs::current_path(), fs::temp_directory_path()});
  if (std::ranges::any_of(common, [&](const fs::path& it) { return lies_in(real_path(it), real); }))
    return false;
  for (auto it = private_.lower_bound(real); it != private_.end() && lies_in(*it, real); ++it) {
    const auto is_it = [&](const fs::path& own) { return real_path(own) == *it; };
    if (teachers_.contains(*it) || row == size() || std::ranges::none_of(named_[row], is_it))
      return false;
  }
  return true;
}

bool Roster::is_helper(const fs::path& path) const {
  std::error_code unreadable;
  const bool is_for_python = extension_of(path) == ".py" || fs::is_directory(path, unreadable);
  const bool is_in_package = fs::exists(path.parent_path() / "__init__.py", unreadable);
  if (is_for_python && !is_in_package && installation_.has_module(path.stem())) return false;
  return !fs::is_symlink(path, unreadable) && !is_private(path) && !is_protocol(path) &&
         is_alone_in(path, size());
}

void Roster::add_files_beside(const fs::path& file, std::size_t row, Submission& it) const {
  const fs::path folder = file.parent_path();
  auto all = is_alone_in(folder, row) ? all_in(folder) : std::nullopt;
  // One student is graded again, and the classmates' files lie there unnamed.
  if (all && size() == 1 && protocols_among(*all).size() > 1) all.reset();
  if (!all)
    all = mentioned_modules({file}, folder, [&](const fs::path& path) {
      const bool is_its_language = (extension_of(path) == ".py") == (extension_of(file) == ".py");
      return (is_its_language || fs::is_directory(path)) && is_helper(path);
    });
  it.files.insert(all->begin(), all->end());
}

Submission Roster::submission(std::size_t row) const {
  Submission it{.name = names_[row], .protocol = names_[row]};
  try {
    for (const fs::path& path : named_[row]) {
      if (fs::is_symlink(path)) {
        it.objection =
            fmt::format("{} is a link, which could lead to anybody's work; name what it leads to",
                        in_quotes(path.string()));
      } else if (!fs::is_directory(path) && !names_code(it.name)) {
        it.objection = "it is not FILE.py or FILE.so; name any other program as exec:COMMAND";
        it.is_to_blame = true;
      } else if (!fs::is_directory(path)) {
        it.files.insert(path);
        add_files_beside(path, row, it);
      } else if (!it.name.starts_with("exec:")) {
        choose_protocol(path, it);
      } else if (const auto all = is_alone_in(path, row) ? all_in(path) : std::nullopt) {
        it.files.insert(all->begin(), all->end());
      }
    }
  } catch (const fs::filesystem_error& error) {
    it.objection = fmt::format("its files cannot be read: {}", error.code().message());
  }
  return it;
}

std::vector<fs::path> Roster::modules_of(const fs::path& code) const {
  return mentioned_modules({code}, code.parent_path(), [&](const fs::path& path) {
    return !is_private(path) || !installation_.has_module(path.stem());
  });
}

std::vector<std::string> Roster::hidden_from(const fs::path& code) const {
  const std::vector<fs::path> wanted = modules_of(code);
  const fs::path folder = real_path(code.parent_path());
  std::set<std::string> hidden;
  for (const auto& paths : named_) {
    for (const fs::path& path : paths) {
      const fs::path real = real_path(path);
      if (!lies_in(real, folder) || real == folder) continue;
      const fs::path top = *real.lexically_relative(folder).begin();
      const auto is_in_it = [&](const fs::path& it) {
        return lies_in(real_path(it), folder / top);
      };
      if (installation_.has_module(top.stem()) || std::ranges::none_of(wanted, is_in_it))
        hidden.insert(top.stem());
    }
  }
  return {hidden.begin(), hidden.end()};
}

}  // namespace locus
