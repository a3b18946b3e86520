#pragma once

#include <span>

#include "locus/models/histories/verdict.hpp"

namespace locus::histories {

/// What a register holds before it is first written.
constexpr std::int64_t no_value = -1;

struct RegisterOperation {
  enum class Kind : std::uint8_t {
    /// It saw `expected`.
    read,
    /// It stored `written`.
    write,
    /// It saw `expected` and stored `written`.
    swap,
    /// It saw anything but `expected`, as a swap does that is turned down.
    mismatch,
  };

  Call call;
  Kind kind = Kind::read;
  std::int64_t expected = no_value;
  std::int64_t written = no_value;
};

/// Whether one register's operations are linearizable. `effort` is check_linearizable's.
Verdict check_register(std::span<const RegisterOperation> history,
                       std::uint64_t effort = 20'000'000);

}  // namespace locus::histories
