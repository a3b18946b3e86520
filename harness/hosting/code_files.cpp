#include "locus/harness/hosting/code_files.hpp"

#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "locus/harness/hosting/conversation.hpp"
#include "locus/harness/output/output_file.hpp"
#include "locus/models/base/error.hpp"
#include "locus/models/base/text.hpp"

namespace locus {
namespace {

namespace fs = std::filesystem;

bool is_plain_file(const fs::path& path) {
  std::error_code unreadable;
  return fs::is_regular_file(path, unreadable);
}

bool is_folder(const fs::path& path) {
  std::error_code unreadable;
  return fs::is_directory(path, unreadable);
}

/// Splits as a shell would, but expands nothing. Of the operators only `>` is kept.
std::vector<std::string> command_words(std::string_view command) {
  std::vector<std::string> words(1);
  char quote = 0;
  for (std::size_t i = 0; i < command.size(); ++i) {
    const char letter = command[i];
    if (letter == '\\' && quote != '\'' && i + 1 < command.size()) {
      words.back() += command[++i];
    } else if (quote != 0 ? letter == quote : letter == '\'' || letter == '"') {
      quote = quote != 0 ? '\0' : letter;
    } else if (quote != 0 || std::string_view(" \t\n;&|()<>").find(letter) == std::string::npos) {
      words.back() += letter;
    } else {
      if (letter == '>') words.emplace_back(">");
      words.emplace_back();
    }
  }
  std::erase(words, "");
  return words;
}

/// Fills in a leading ~ or $VARIABLE.
std::string expanded(const std::string& word) {
  if (!word.starts_with("~/") && !word.starts_with('$')) return word;
  const std::size_t end = std::min(word.find('/'), word.size());
  std::string name = word[0] == '~' ? "HOME" : word.substr(1, end - 1);
  std::erase_if(name, [](char letter) { return letter == '{' || letter == '}'; });
  const char* value = std::getenv(name.c_str());
  return value != nullptr ? value + word.substr(end) : word;
}

void add_named_files(std::string_view command, fs::path folder, std::vector<std::string>& files,
                     bool (*is_wanted)(const fs::path&) = is_plain_file) {
  std::string previous;
  for (const std::string& word : command_words(command)) {
    const std::string before = std::exchange(previous, word);
    if (before == ">") continue;
    if (before == "cd") {
      folder /= expanded(word);
      if (is_wanted(folder)) files.push_back(folder);
      continue;
    }
    std::vector<std::string> readings{expanded(word), word.substr(word.find('=') + 1)};
    if (before == "-m") {
      std::string module = word;
      std::ranges::replace(module, '.', '/');
      readings = {module + ".py", module + "/__main__.py"};
    }
    const auto file = std::ranges::find_if(readings, [&](const std::string& path) {
      return !path.empty() && is_wanted(folder / path);
    });
    if (file != readings.end()) {
      files.push_back(folder / *file);
    } else if (before == "-c" && word != command) {
      add_named_files(word, folder, files, is_wanted);
    }
  }
}

void add_program_on_path(std::string_view command, std::vector<std::string>& files) {
  const std::vector<std::string> words = command_words(command);
  const char* path = std::getenv("PATH");
  if (words.empty() || path == nullptr) return;
  for (const std::string_view folder : split(path, ':')) {
    const fs::path program = fs::path(folder) / words[0];
    if (is_plain_file(program)) return files.push_back(program);
  }
}

bool holds_code(const std::string& path) {
  static const std::vector<std::string_view> extensions = split(
      ".awk .bash .c .class .cpp .go .hs .jar .java .jl .js .lua .mjs .ml .php .pl .pm .py .r "
      ".rb .rkt .rs .scm .sh .so .tcl .ts",
      ' ');
  return access(path.c_str(), X_OK) == 0 || std::ranges::count(extensions, extension_of(path)) > 0;
}

/// Unlike holds_code(), it has no say in a stored fingerprint.
bool may_be_module(const fs::path& path) {
  static const std::vector<std::string_view> more =
      split(".cc .cjs .erl .ex .exs .h .hpp .kt .scala", ' ');
  const std::string extension = extension_of(path);
  // Some file systems call every file executable.
  return is_plain_file(path) && (extension.empty() ? holds_code(path)
                                                   : holds_code("/-" + extension) ||
                                                         std::ranges::count(more, extension) > 0);
}

std::set<std::string, std::less<>> words_in_imports(std::string_view text) {
  static const std::vector<std::string_view> signs =
      split("import,require,include,load,source,path,use ,from ,do ,dofile,mod ,. ", ',');
  std::set<std::string, std::less<>> words;
  for (std::string_view line : split(text, '\n')) {
    line = trim(line);
    const auto is_sign = [&](std::string_view sign) {
      return sign == ". " ? line.starts_with(sign) : line.find(sign) != std::string::npos;
    };
    if (line.starts_with("# ") || line.starts_with("//") || std::ranges::none_of(signs, is_sign))
      continue;
    std::string plain(line);
    std::ranges::replace_if(
        plain,
        [](unsigned char it) {
          return it < 128 && std::isalnum(it) == 0 && it != '_' && it != '-';
        },
        ' ');
    for (const std::string_view word : split(plain, ' ')) words.emplace(word);
  }
  return words;
}

std::vector<std::string> imported_files(UserCode code, const std::string& path, bool may_run) {
  code.name = path;
  code.quiet = true;
  try {
    Conversation python(code, "sources");
    python.ask() += nlohmann::json{{"run", may_run}}.dump() + '\n';
    return python.answer({"files"}).at("files");
  } catch (const HostFailure& failure) {
    throw Refusal("cannot tell what {} imports: {}", printable(path), failure.what());
  }
}

}  // namespace

std::vector<std::string> files_named_by(const UserCode& code) {
  std::vector<std::string> files;
  if (code.kind() == UserCode::Kind::exec) {
    const std::string command = code.name.substr(code.name.find(':') + 1);
    add_named_files(command, {}, files);
    if (files.empty()) add_program_on_path(command, files);
  } else if (is_plain_file(code.name)) {
    files.push_back(code.name);
  }
  return files;
}

std::vector<std::string> folders_named_by(const UserCode& code) {
  std::vector<std::string> folders;
  if (code.kind() == UserCode::Kind::exec) {
    add_named_files(code.name.substr(code.name.find(':') + 1), {}, folders, is_folder);
  }
  return folders;
}

std::string with_paths_under(std::string_view command, const std::string& root,
                             const std::function<bool(const std::string&)>& moves) {
  constexpr std::string_view marks = " \t\n;&|()<>'\"=:";
  std::string moved;
  for (std::size_t i = 0; i < command.size(); moved += command[i++]) {
    if (i == 0 || marks.find(command[i - 1]) == std::string::npos) continue;
    // A path in quotes may hold any of the marks, so each is tried for its end.
    for (std::size_t end = i + 1; end <= command.size(); ++end) {
      if (end < command.size() && marks.find(command[end]) == std::string::npos) continue;
      std::string path = expanded(std::string(command.substr(i, end - i)));
      std::erase(path, '\\');
      if (path.size() < 2 || path[0] != '/' || !moves(path)) continue;
      moved += root;
      if (command[i] == '~') {
        moved += "$HOME";
        ++i;
      }
      break;
    }
  }
  return moved;
}

std::string source_text(const fs::path& file) {
  constexpr std::uintmax_t longest = 4U << 20U;
  std::error_code unreadable;
  const std::uintmax_t size = fs::file_size(file, unreadable);
  std::string text(size > longest ? 0 : size, '\0');
  std::ifstream(file, std::ios::binary).read(text.data(), std::ssize(text));
  return text.find('\0') == std::string::npos ? text : "";
}

std::vector<fs::path> mentioned_modules(const std::vector<fs::path>& files, const fs::path& folder,
                                        const std::function<bool(const fs::path&)>& accepts) {
  constexpr std::size_t most_files = 5000;
  std::vector<fs::path> found = files;
  std::set<fs::path> seen(files.begin(), files.end());
  const std::function<void(const fs::path&)> take = [&](const fs::path& path) {
    if (seen.size() > most_files || !seen.insert(path).second || !accepts(path)) return;
    std::error_code unreadable;
    if (may_be_module(path)) found.push_back(path);
    if (fs::is_symlink(path, unreadable)) return;
    for (const fs::directory_entry& entry : fs::directory_iterator(path, unreadable)) take(entry);
  };
  for (std::size_t i = 0; i < found.size(); ++i) {
    const auto words = words_in_imports(source_text(found[i]));
    if (words.empty()) continue;
    for (const fs::path& place : std::set{found[i].parent_path(), found[0].parent_path(), folder}) {
      std::error_code unreadable;
      for (const fs::directory_entry& entry : fs::directory_iterator(place, unreadable)) {
        const std::string name = entry.path().filename();
        if (name[0] != '.' && words.contains(name.substr(0, name.find('.')))) take(entry);
      }
    }
  }
  return {found.begin() + std::ssize(files), found.end()};
}

std::vector<std::string> source_files(const UserCode& code, bool may_run) {
  std::vector<std::string> sources;
  for (const std::string& file : files_named_by(code)) {
    // The first is the script, whatever its name. A later one may be a log.
    if (!sources.empty() && !holds_code(file)) continue;
    sources.push_back(file);
    if (extension_of(file) != ".py") continue;
    const bool runs = may_run && code.kind() == UserCode::Kind::python;
    std::ranges::move(imported_files(code, file, runs), std::back_inserter(sources));
  }
  return sources;
}

}  // namespace locus
