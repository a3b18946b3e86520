#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "locus/models/base/monitor.hpp"

namespace locus {

/// The programs and libraries of this machine, which every submission may use.
class Installation {
 public:
  /// Asks Python where it is.
  explicit Installation(const Monitor& monitor);

  /// The interpreter itself. A launcher such as pyenv's may choose another in another folder.
  const std::string& python() const { return python_; }
  /// Whether Python has a module of this name, or an installed package has.
  bool has_module(const std::string& name) const { return modules_.contains(name); }

  /// The system's folders, Python's, and those in PATH and its like, as far as they hold none of
  /// the `secret` folders.
  std::vector<std::string> readable(std::vector<std::filesystem::path> secret) const;

 private:
  std::string python_;
  std::vector<std::string> python_folders_;
  std::set<std::string> modules_;
};

}  // namespace locus
