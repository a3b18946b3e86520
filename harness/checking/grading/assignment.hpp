#pragma once

#include <string>
#include <vector>

#include "locus/harness/runs/command_table.hpp"

namespace locus {

struct GradedCase {
  std::string name;
  double points = 1;
  /// run, hunt or explore.
  std::string command;
  /// That command's options, all but the protocol.
  Settings scenario;
  std::chrono::nanoseconds budget{};
  std::uint64_t memory = 0;
};

/// Reads an assignment, over which the options `given` win. Each case is prepared once with a
/// protocol that does nothing, so that a mistake in it is an InputError and costs nobody points.
std::vector<GradedCase> read_assignment(const std::string& path, Settings given,
                                        CommandTable commands, Monitor& monitor);

}  // namespace locus
