#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "locus/models/base/monitor.hpp"

namespace locus {

/// For a process and all that it starts, together.
struct Confinement {
  std::chrono::nanoseconds time{};
  /// Resident bytes.
  std::uint64_t memory = 0;
  /// Bytes of standard output, and of any one file.
  std::uint64_t output = std::uint64_t{64} << 20U;
};

struct ConfinedEnd {
  enum class Kind : std::uint8_t { exited, signalled, out_of_time, out_of_memory, too_much_output };

  Kind kind = Kind::exited;
  /// The exit status, or the signal.
  int code = 0;
  std::string output;
};

/// Runs this very program in a session of its own, which ends with it. What it writes to standard
/// error is dropped. This guards against accidents, and is no sandbox.
ConfinedEnd run_confined(std::vector<std::string> arguments, const Confinement& limits,
                         const Monitor& monitor);

}  // namespace locus
