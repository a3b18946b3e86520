#pragma once

#include <initializer_list>
#include <memory>
#include <nlohmann/json_fwd.hpp>

#include "locus/harness/hosting/host.hpp"
#include "locus/harness/hosting/marshal.hpp"

namespace locus {

/// The version of the JSON Lines exchange that docs/exchange.md describes.
constexpr int exchange_version = 1;

/// With a Host that answers each line of JSON with one of its own. Python also takes requests that
/// are not JSON. Every failure is a HostFailure.
class Conversation {
 public:
  /// Starts the program. `role` is as for Hosting.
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
  std::string_view exchange() { return pass_on(request_.written()); }
  /// The same for a request that was composed elsewhere.
  std::string_view pass_on(std::string_view request);
  /// The same for an answer in JSON.
  nlohmann::json exchange_for_json();
  /// The same for the order of a run.
  std::string_view carry_out(const RunFollower& follower);
  bool may_hold_engine() const { return host_->may_hold_engine(); }
  std::atomic<std::uint32_t>& speaker() const { return host_->speaker(); }

  /// It will not be asked again, nor be waited for to end.
  void give_up() { ++open_requests_; }

  bool is_python() const { return is_python_; }
  /// Whether all has gone well, and no request is open.
  bool is_idle() const { return open_requests_ == 0; }

 private:
  nlohmann::json read_answer();
  template <class Read>
  auto alarmed(const Read& read);

  MachineAlarm machine_alarm_;
  bool is_python_;
  std::vector<std::string> roles_;
  std::unique_ptr<Host> host_;
  std::size_t open_requests_ = 0;
  marshal::Writer request_;
  /// Yet to be sent. Python gets them one by one, from `next_line_` on.
  std::string lines_;
  std::size_t next_line_ = 0;
};

/// Throws the error that the line reports, if it does.
nlohmann::json parse_answer(std::string_view line);

/// Returns Python's answer, or throws the error that it reports in the place of one.
std::string_view unless_error(std::string_view answer);
HostFailure silence_after(std::chrono::nanoseconds timeout);
/// Python answers an interrupt with a traceback, which shows `where` it was stuck.
HostFailure with_traceback(const HostFailure& silence, const HostFailure& where);

// What UserCode loads when it has a Host.
std::shared_ptr<const Protocol> host_protocol(const UserCode& code);
std::shared_ptr<const Checker> host_checker(const UserCode& code);

}  // namespace locus
