#pragma once

#include <string>
#include <vector>

namespace locus {

/// What a process may touch, with all that it starts. Linux's Landlock keeps it to some files, and
/// from other processes and TCP. A seccomp filter keeps it in its process group. Neither needs
/// root.
class Fence {
 public:
  /// A folder stands for all that is in it. Of those that are `listable`, only the names can be
  /// seen.
  Fence(const std::vector<std::string>& readable, const std::vector<std::string>& listable,
        const std::string& writable);
  Fence(const Fence&) = delete;
  Fence& operator=(const Fence&) = delete;
  ~Fence();

  /// For good, and for the calling thread alone. It only makes system calls. Returns whether it
  /// could.
  bool enter() const;

  /// What this machine cannot keep a submission from, as a sentence. Empty if nothing.
  static std::string shortfall();

 private:
  /// -1 without Landlock.
  int rules_ = -1;
};

}  // namespace locus
