#include "locus/harness/checking/grading/classroom.hpp"

#include <filesystem>

#include "locus/harness/checking/grading/places.hpp"
#include "locus/harness/hosting/code_files.hpp"

namespace locus {
namespace {

std::vector<std::string> with_files_of(const std::vector<std::string>& code,
                                       std::vector<std::string> files) {
  for (const std::string& name : code) {
    for (const std::string& file : files_named_by({.name = name})) {
      if (!is_installed_program(full_path(file))) files.push_back(file);
    }
  }
  return files;
}

}  // namespace

Classroom::Classroom(std::vector<std::string> submissions, const std::vector<std::string>& code,
                     const std::vector<std::string>& papers, const Monitor& monitor)
    : installation(monitor),
      roster(std::move(submissions), with_files_of(code, papers), installation),
      readable(installation.readable(roster.folders())) {
  for (const std::string& name : with_files_of(code, {})) {
    const std::filesystem::path file = full_path(name);
    hidden[name] = hidden[file] = roster.hidden_from(file);
    std::vector<std::filesystem::path> sources = roster.modules_of(file);
    sources.push_back(file);
    teachers_files.insert(teachers_files.end(), sources.begin(), sources.end());
    const std::string text = source_text(file);
    std::error_code unreadable;
    for (const auto& entry : std::filesystem::directory_iterator(file.parent_path(), unreadable)) {
      const bool is_named = text.find(entry.path().filename()) != std::string::npos;
      if (is_named && entry.is_regular_file(unreadable) && !roster.is_private(entry))
        teachers_data.push_back(entry.path());
    }
  }
}

}  // namespace locus
