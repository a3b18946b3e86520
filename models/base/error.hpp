#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <stdexcept>
#include <utility>

namespace locus {

enum class ExitStatus : std::uint8_t {
  done = 0,
  check_failed = 1,
  bad_input = 2,
  cannot_be_met = 3,
  interrupted = 130,
};

/// A failure that the user can act on. Its message is one line that names the cause.
class Error : public std::runtime_error {
 public:
  Error(ExitStatus status, const std::string& message)
      : std::runtime_error(message), status_(status) {}
  ExitStatus status() const { return status_; }

 private:
  ExitStatus status_;
};

template <ExitStatus Status>
class ErrorWith : public Error {
 public:
  template <class... Args>
  explicit ErrorWith(fmt::format_string<Args...> format, Args&&... args)
      : Error(Status, fmt::format(format, std::forward<Args>(args)...)) {}
};

/// A checker, or a rule that a protocol must keep, said no.
using CheckFailure = ErrorWith<ExitStatus::check_failed>;
/// Bad usage or input. The message names the option, or the file and line.
using InputError = ErrorWith<ExitStatus::bad_input>;
/// A valid request that cannot be met: past a limit, or without a guarantee.
using Refusal = ErrorWith<ExitStatus::cannot_be_met>;
using Interrupted = ErrorWith<ExitStatus::interrupted>;

}  // namespace locus
