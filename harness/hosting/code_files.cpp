#include "locus/harness/hosting/code_files.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <nlohmann/json.hpp>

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

void add_named_files(std::string_view command, fs::path folder, std::vector<std::string>& files) {
  std::string previous;
  for (const std::string& word : command_words(command)) {
    const std::string before = std::exchange(previous, word);
    if (before == ">") continue;
    if (before == "cd") folder /= expanded(word);
    std::vector<std::string> readings{expanded(word), word.substr(word.find('=') + 1)};
    if (before == "-m") {
      std::string module = word;
      std::ranges::replace(module, '.', '/');
      readings = {module + ".py", module + "/__main__.py"};
    }
    const auto file = std::ranges::find_if(
        readings, [&](const std::string& path) { return is_plain_file(folder / path); });
    if (file != readings.end()) {
      files.push_back(folder / *file);
    } else if (before == "-c" && word != command) {
      add_named_files(word, folder, files);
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
