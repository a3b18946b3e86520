#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "locus/harness/checking/grading/installation.hpp"

namespace locus {

/// What one student handed in.
struct Submission {
  /// As the teacher named it: a file, a folder or an exec: command.
  std::string name;
  /// For --protocol. Of a folder, it is the protocol in there.
  std::string protocol;
  /// Its code, its helpers and its data, and their folders, by their full paths.
  std::set<std::filesystem::path> files;
  /// Why it cannot be run, if so, and whether that is the student's fault.
  std::string objection;
  bool is_to_blame = false;
};

/// Decides which files belong to which submission.
class Roster {
 public:
  /// `teachers` are the assignment, the gradebook and the files of the checker and the adversary.
  Roster(std::vector<std::string> names, const std::vector<std::string>& teachers,
         const Installation& installation);

  std::size_t size() const { return names_.size(); }
  Submission submission(std::size_t row) const;

  /// Whether this is a submission, a part of a folder that is one, or a file of the teacher's.
  bool is_private(const std::filesystem::path& path) const;
  /// The folders in which those lie.
  std::vector<std::filesystem::path> folders() const;

  /// The modules that the teacher's code imports.
  std::vector<std::filesystem::path> modules_of(const std::filesystem::path& code) const;
  /// The submissions beside that code which Python must not take for a module, by that name.
  std::vector<std::string> hidden_from(const std::filesystem::path& code) const;

 private:
  /// Whether it holds nothing that is private and not this submission's. Row size() is nobody's.
  bool is_alone_in(const std::filesystem::path& folder, std::size_t row) const;
  bool is_helper(const std::filesystem::path& path) const;
  void add_files_beside(const std::filesystem::path& file, std::size_t row, Submission& it) const;

  std::vector<std::string> names_;
  const Installation& installation_;
  /// For each submission, the files and folders that its name refers to.
  std::vector<std::vector<std::filesystem::path>> named_;
  /// The real paths of all those, but for mere helpers, and of the teacher's files.
  std::set<std::filesystem::path> private_;
  std::set<std::filesystem::path> teachers_;
};

}  // namespace locus
