#pragma once

#include <sys/types.h>
#include <chrono>
#include <string>

namespace locus {

/// A page of memory that `grade` shares with the process of a case. `grade` measures the time, and
/// the case reads it here for its own limits.
class Meter {
 public:
  struct Reading {
    /// Of all the case's processes, and of those that do not run the teacher's code.
    std::chrono::nanoseconds all{};
    std::chrono::nanoseconds own{};
  };

  /// Creates the file if it is missing.
  explicit Meter(const std::string& path);
  Meter(const Meter&) = delete;
  Meter& operator=(const Meter&) = delete;
  ~Meter();

  Reading read() const;
  void show(const Reading& reading) const;

  /// This process and its group run the teacher's code. Only the latest few are remembered.
  void excuse(pid_t process) const;
  bool is_excused(pid_t process) const;

 private:
  struct Page;
  Page* page_ = nullptr;
};

}  // namespace locus
