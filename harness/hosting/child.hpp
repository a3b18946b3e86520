#pragma once

#include <sys/types.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#include "locus/models/base/monitor.hpp"

namespace locus {

/// A child process broke the rules of the exchange, reported an error, ended or fell silent.
struct ChildFailure : std::runtime_error {
  /// `machine` is for a lack of memory or of an installed package.
  enum class Kind : std::uint8_t { mistake, silence, not_started, machine };

  explicit ChildFailure(const std::string& cause, Kind why = Kind::mistake)
      : std::runtime_error(cause), kind(why) {}
  Kind kind;
};

/// A process that is spoken to in lines, and shares our standard error. It and all its descendants
/// in its process group end when this object does, or when we die in any way.
class Child {
 public:
  struct Launch {
    /// Its first word is looked for on the PATH.
    std::vector<std::string> command;
    /// NAME=VALUE, added to the environment.
    std::vector<std::string> variables;
    /// Drops what it writes to standard error.
    bool quiet = false;
    /// Asks for the same memory layout every time. Some containers do not allow that.
    bool fixed_addresses = false;
    /// A descriptor that it gets as its number 3, or -1.
    int shared = -1;
    /// Whenever this changes, the child has begun another answer, and the timeout starts again.
    const std::atomic<std::uint32_t>* progress = nullptr;
  };

  Child(const Launch& launch, std::chrono::nanoseconds timeout, const Monitor& monitor);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  /// What is appended here is written while read_line() waits, so no full pipe can block either
  /// side.
  std::string& outgoing() { return outgoing_; }
  /// Writes as much of that as the pipe takes at once.
  void write_some();
  /// The next line, valid until the next call.
  std::string_view read_line();
  bool has_unread_text() const { return read_ < incoming_.size(); }

  /// Sends the child what Ctrl-C would, and waits at most a second for each later line.
  void interrupt();
  /// Closes the child's input, and gives it a moment to end by itself.
  void dismiss();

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
  struct Process {
    Process() = default;
    Process(const Process&) = delete;
    ~Process();
    pid_t id = 0;
  };

  /// Returns whether the child's output is still open.
  bool read_some();
  void throw_if_ended();

  std::chrono::nanoseconds timeout_;
  const Monitor& monitor_;
  const std::atomic<std::uint32_t>* progress_;
  Pipe lifeline_;
  Pipe input_;
  Pipe output_;
  Process worker_;
  /// Leads the process group, and kills it when the lifeline closes.
  Process guard_;
  std::string outgoing_;
  std::string incoming_;
  std::size_t written_ = 0;
  std::size_t read_ = 0;
};

}  // namespace locus
