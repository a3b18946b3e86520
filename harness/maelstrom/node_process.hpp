#pragma once

#include "locus/harness/hosting/process.hpp"
#include "locus/harness/maelstrom/messages/message.hpp"

namespace locus::maelstrom {

/// The most that may wait for one node to read it, or be under way from one node.
constexpr std::size_t most_waiting_bytes = std::size_t{16} << 20U;

/// A node's program, which is spoken to in Maelstrom's messages.
class NodeProcess : private Process {
 public:
  /// Its standard error is appended to `log`.
  NodeProcess(const std::vector<std::string>& command, const std::string& log);

  /// Queues a line for write_some(), unless too much is waiting already.
  bool offer(std::string_view line);
  void write_some() { is_full_ = !Process::write_some(); }
  bool can_write() const { return unwritten() > 0 && !is_full_; }
  /// Appends the messages that have come. Throws a CheckFailure for anything else, or at their end.
  void read_some(std::vector<Envelope>& messages);

  using Process::awaited;
  using Process::close_input;
  using Process::has_unread_input;
  void freeze(bool frozen) const;
  /// Whether its pipe is full.
  bool is_behind() const { return is_full_; }
  const std::string& unfinished_line() const { return incoming_; }

 private:
  bool is_full_ = false;
  std::string incoming_;
};

}  // namespace locus::maelstrom
