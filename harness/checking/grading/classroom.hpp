#pragma once

#include <string>
#include <vector>

#include "locus/harness/checking/grading/case_process.hpp"
#include "locus/harness/checking/grading/installation.hpp"
#include "locus/harness/checking/grading/submissions.hpp"

namespace locus {

/// Whose each file is, and who may see it. No user's code is run to find out.
struct Classroom {
  /// `code` is the checker and the adversary, and `papers` the assignment and the gradebook.
  Classroom(std::vector<std::string> submissions, const std::vector<std::string>& code,
            const std::vector<std::string>& papers, const Monitor& monitor);

  Installation installation;
  Roster roster;
  /// By every submission.
  std::vector<std::string> readable;
  /// The files of the teacher's code, with its modules, and the other files beside it that it
  /// names.
  std::vector<std::string> teachers_files;
  std::vector<std::string> teachers_data;
  HiddenModules hidden;
};

}  // namespace locus
