#pragma once

#include <initializer_list>
#include <memory>
#include <nlohmann/json_fwd.hpp>

#include "locus/harness/hosting/child.hpp"
#include "locus/harness/hosting/mailbox.hpp"
#include "locus/harness/hosting/marshal.hpp"
#include "locus/harness/hosting/user_code.hpp"

namespace locus {

/// The version of the JSON Lines exchange that docs/exchange.md describes.
constexpr int exchange_version = 1;

/// A child that answers each line of JSON with one of its own. Every failure is a ChildFailure.
/// With Python the lines go through a Mailbox, and so can requests that are not JSON.
class Conversation {
 public:
  /// Starts the program. `role` tells the Python module what to look for in the user's file.
  Conversation(const UserCode& code, const char* role);
  Conversation(const Conversation&) = delete;
  Conversation& operator=(const Conversation&) = delete;
  ~Conversation();

  /// Says hello, and returns the answer if its version is ours.
  nlohmann::json greet();

  /// Append a request and its newline to this. Many may be asked before the first is answered.
  std::string& ask();
  /// The answer to the oldest open request: an object with no keys but these, and no `error`.
  nlohmann::json answer(std::initializer_list<std::string_view> keys);

  /// Python only, and while no request is open: write a request here, and then call exchange().
  marshal::Writer& compose();
  /// The answer to it, valid until the next request.
  std::string_view exchange();
  /// The same for an answer in JSON.
  nlohmann::json exchange_for_json();
  /// Python only: the vertex that it was running last. It sets this if a request has several.
  std::atomic<std::uint32_t>& speaker() const { return mailbox_->speaker(); }

  /// Whether all has gone well, and no request is open.
  bool is_idle() const { return open_requests_ == 0; }

 private:
  std::string_view read_line();
  void ring_python();
  /// Sleeps until Python rings, which it does with an empty line. Any other reports an error.
  void await_python();
  nlohmann::json read_answer();
  template <class Read>
  auto alarmed(const Read& read);

  MachineWatch::Alarm machine_alarm_;
  /// Null unless the child is Python.
  std::unique_ptr<Mailbox> mailbox_;
  Child child_;
  std::size_t open_requests_ = 0;
  marshal::Writer request_;
  /// The lines for Python, which are sent one by one from `next_line_` on.
  std::string lines_;
  std::size_t next_line_ = 0;
};

// What UserCode loads when it runs in a child.
std::shared_ptr<const Protocol> host_protocol(const UserCode& code);
std::shared_ptr<const Checker> host_checker(const UserCode& code);

}  // namespace locus
