#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string_view>

#include "locus/harness/hosting/user_code.hpp"

namespace locus {

/// A user's code broke the rules of the exchange, reported an error, ended or fell silent.
struct HostFailure : std::runtime_error {
  /// `machine` is for a lack of memory or of an installed package, and `misfit` for code that
  /// cannot be run as the options say.
  enum class Kind : std::uint8_t { mistake, silence, not_started, machine, misfit };

  explicit HostFailure(const std::string& cause, Kind why = Kind::mistake)
      : std::runtime_error(cause), kind(why) {}
  Kind kind;
};

/// How the owner of a run follows it, while a Host carries it out.
struct RunFollower {
  Monitor& monitor;
  /// Gets what the engine reports on the way.
  std::function<void(std::string_view)> take_news;
  /// Gives the checker's answer to a request, where that has a process of its own.
  std::function<std::string(std::string_view)> ask_checker;
};

/// Holds a user's code. Through it Locus creates vertices, has them take turns and calls a checker.
/// Behind it stands a child process, or an interpreter in this one. It throws HostFailure.
class Host {
 public:
  virtual ~Host() = default;

  /// Returns the answer to the oldest open request, which is valid until the next call.
  /// Python gets one request at a time, in the format of `marshal`. Any other program gets lines of
  /// the exchange, as many as there are, or none.
  virtual std::string_view exchange(std::string_view requests) = 0;
  /// Whether it has said more than has been returned.
  virtual bool has_unread_text() const { return false; }
  /// Python only: the vertex that it was running last. It sets this if a request has several.
  virtual std::atomic<std::uint32_t>& speaker() { return speaker_; }
  /// All has gone well, and it may end by itself.
  virtual void dismiss() {}

  /// Whether it is a Python child that may load the engines, to carry out whole runs.
  virtual bool may_hold_engine() const { return false; }
  /// As exchange(), for the order of such a run. Each turn has the timeout.
  virtual std::string_view carry_out(std::string_view order, const RunFollower& /*follower*/) {
    return exchange(order);
  }

 private:
  std::atomic<std::uint32_t> speaker_ = 0;
};

class Hosting {
 public:
  virtual ~Hosting() = default;

  /// `role` tells python/locus/host.py what to look for in the user's file.
  virtual std::unique_ptr<Host> start(const UserCode& code, const char* role) const = 0;
};

/// The default Hosting.
std::unique_ptr<Host> start_child(const UserCode& code, const char* role);

}  // namespace locus
