#pragma once

#include <cstdint>
#include <fstream>
#include <string>
#include <vector>

#include "locus/harness/maelstrom/plan.hpp"

namespace locus::maelstrom {

/// A new folder for one test's files: each node's standard error, and the history.
class Store {
 public:
  explicit Store(const Plan& plan);

  const std::string& folder() const { return folder_; }
  /// For the node to append to.
  std::string log_path(Vertex node) const;
  /// Its last few lines.
  std::string log_tail(Vertex node) const;
  /// Shows what is new in the logs, if the plan asks for that, and cuts the middle out of any that
  /// is too long.
  void tend_logs();
  /// The same for the last time, once no node writes any more. Returns a note on each that was cut.
  std::vector<std::string> close_logs();

  void add_to_history(const Body& operation);

 private:
  struct Log {
    /// How much has been shown.
    std::uintmax_t shown = 0;
    /// If it was cut: the size of its beginning, with the line that says so.
    std::uintmax_t kept = 0;
    /// What it ended with at the last cut, in case that little follows.
    std::string end;
  };

  void cut_log(Vertex node);

  const Plan& plan_;
  std::string folder_;
  std::ofstream history_;
  std::vector<Log> logs_;
};

}  // namespace locus::maelstrom
