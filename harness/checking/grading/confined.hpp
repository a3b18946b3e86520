#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "locus/harness/checking/grading/meter.hpp"
#include "locus/models/base/monitor.hpp"

namespace locus {

/// For a process and all that it starts, together, but for those that the Meter excuses.
struct Confinement {
  /// Processor time, and a fifth of the real time in which none of them wants a processor.
  std::chrono::nanoseconds time{};
  /// Resident bytes.
  std::uint64_t memory = 0;
  /// What they may write to, and by how many bytes it may grow.
  std::string folder;
  std::uint64_t room = std::uint64_t{256} << 20U;
};

/// Bytes of standard output, and of any one file.
constexpr std::uint64_t longest_confined_output = std::uint64_t{64} << 20U;

struct ConfinedEnd {
  /// The last two are no fault of what was confined.
  enum class Kind : std::uint8_t {
    exited,
    signalled,
    out_of_time,
    out_of_memory,
    out_of_room,
    too_much_output,
    excused_out_of_memory,
    starved
  };

  Kind kind = Kind::exited;
  /// The exit status, or the signal.
  int code = 0;
  std::string output;
  /// As in Confinement.
  std::chrono::nanoseconds time{};
};

/// Runs this very program in a session of its own, which ends with it. What it writes to standard
/// error is dropped. `variable` is NAME=VALUE, for its environment.
ConfinedEnd run_confined(std::vector<std::string> arguments, const std::string& variable,
                         const Confinement& limits, const Meter& meter, const Monitor& monitor);

}  // namespace locus
