#pragma once

#include <chrono>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "locus/harness/checking/grading/classroom.hpp"
#include "locus/harness/checking/grading/confined.hpp"
#include "locus/harness/checking/grading/marks.hpp"
#include "locus/harness/checking/grading/places.hpp"

namespace locus {

/// Copies files to the same full paths under `root`.
void copy_under(const std::string& root, const std::set<std::filesystem::path>& files);

/// One submission in one case, in a folder of its own. The copies in there have the paths of their
/// originals under a new root, so relative paths still hold.
class Sitting {
 public:
  /// `copies` is the root of those that were made of the submission. `scenario` is the case's file,
  /// if it has one.
  Sitting(const Classroom& classroom, const GradedCase& it, std::string scenario,
          const Submission& submission, const std::string& copies);

  /// Only loads the case, and returns the time that took. Throws an Error if it cannot be graded.
  std::chrono::nanoseconds rehearse(const Monitor& monitor) const;
  /// `loading_time` is the rehearsal's. A failure that a search finds is saved in `failure_file`.
  CaseMark mark(std::chrono::nanoseconds loading_time, const std::string& failure_file,
                const Monitor& monitor) const;

 private:
  bool is_plugin() const { return !UserCode{.name = protocol_}.is_hosted(); }
  CaseOrder order() const;
  ConfinedEnd run(const CaseOrder& order, std::chrono::nanoseconds time,
                  const Monitor& monitor) const;
  CaseMark mark_of(const ConfinedEnd& end) const;
  /// With the teacher's names for files in the place of ours.
  std::string as_named(std::string text) const;
  /// Whether the submission failed for want of another's file. If it was one that may be its own or
  /// nobody's, that becomes the `excuse`.
  bool wanted_anothers_file(const std::string& reason, std::string& excuse) const;

  const Classroom& classroom_;
  const GradedCase& case_;
  std::string scenario_;
  const Submission& submission_;
  PrivateFolder folder_;
  std::string root_ = folder_.path("own/root");
  std::string found_ = folder_.path("own/failure.toml");
  /// The copy.
  std::string protocol_;
};

}  // namespace locus
