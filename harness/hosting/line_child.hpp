#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "locus/harness/hosting/child_host.hpp"
#include "locus/harness/hosting/process.hpp"

namespace locus {

/// A process that is spoken to in lines.
class LineChild : public Host {
 public:
  LineChild(const Process::Launch& launch, const UserCode& code, const ChildOptions& options);

  std::string_view exchange(std::string_view requests) override;
  bool has_unread_text() const override { return read_ < incoming_.size(); }
  void dismiss() override;

 protected:
  // What these return is valid until the next call.
  std::string_view read_line();
  std::string_view read_bytes(std::size_t count);

  /// Is asked again and again during a wait. If true, the timeout starts afresh.
  virtual bool has_moved_on() { return false; }

  Process process_;
  std::chrono::nanoseconds timeout_;
  const Monitor& monitor_;

 private:
  /// Until it has read some more. It writes meanwhile, so no full pipe can block either side.
  void wait_for_text(std::chrono::nanoseconds& waited);
  void throw_if(const std::optional<Process::Ending>& end) const;

  std::function<std::chrono::nanoseconds()> clock_;
  std::string incoming_;
  std::size_t read_ = 0;
};

}  // namespace locus
