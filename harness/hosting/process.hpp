#pragma once

#include <poll.h>
#include <sys/types.h>
#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "locus/models/base/error.hpp"

namespace locus {

struct CannotStart : Refusal {
  CannotStart(const std::string& program, int number);
  /// As errno.
  int error;
};

/// Another program, with pipes to its input and from its output that never block. It leads a
/// process group, which ends when this object does, or when we die in any way.
class Process {
 public:
  struct Launch {
    /// Its first word is looked for on the PATH.
    std::vector<std::string> command;
    /// NAME=VALUE, added to the environment.
    std::vector<std::string> variables;
    /// A file to which its standard error is appended. Without one it shares ours.
    std::string log;
    /// Asks for the same memory layout every time. Some containers do not allow that.
    bool fixed_addresses = false;
    /// It leads a session too, by which all that it starts can be found.
    bool own_session = false;
    /// A descriptor that it gets as its number 3, or -1.
    int shared = -1;
    /// Its working folder, if that is not ours.
    std::string folder;
    /// Called in the new process just before the program starts, and so may only make system calls.
    /// If that or the start fails, the process exits as a shell would, with 126 or 127.
    std::function<bool()> restrict;
  };
  struct Ending {
    bool by_signal = false;
    /// The signal, or the exit status.
    int code = 0;
  };

  explicit Process(const Launch& launch);

  pid_t id() const { return program_.id; }
  /// Queues text for write_some().
  void offer(std::string_view text) { outgoing_ += text; }
  std::size_t unwritten() const { return outgoing_.size() - written_; }
  /// Writes as much as the pipe takes at once. Returns whether that was all.
  bool write_some();
  /// Appends at most 32 KiB of its output. Returns whether that is still open.
  bool read_some(std::string& text) const;
  /// What to poll for: its output, and room in its input if text is waiting.
  std::array<pollfd, 2> awaited() const;

  void close_input();
  bool has_open_input() const { return input_.into.number >= 0; }
  bool has_unread_input() const;
  /// None while it runs.
  std::optional<Ending> ending() const;
  /// The same after a short wait, since a process closes its files a moment before it ends.
  std::optional<Ending> await_ending() const;

 private:
  struct Descriptor {
    Descriptor() = default;
    Descriptor(const Descriptor&) = delete;
    ~Descriptor() { close(); }
    void close();
    int number = -1;
  };
  struct Pipe {
    Pipe();
    Descriptor from;
    Descriptor into;
  };
  struct Leader {
    Leader() = default;
    Leader(const Leader&) = delete;
    ~Leader();
    pid_t id = 0;
  };

  Pipe lifeline_;
  /// We keep its reading end too, so that writing to a dead program raises no SIGPIPE.
  Pipe input_;
  Pipe output_;
  Leader program_;
  /// Kills the program's group when the lifeline closes.
  Leader guard_;
  std::string outgoing_;
  std::size_t written_ = 0;
};

/// As in "signal 9 (Killed)".
std::string describe_signal(int signal);

}  // namespace locus
