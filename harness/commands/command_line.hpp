#pragma once

#include "locus/harness/commands/command.hpp"

namespace locus {

struct CommandLine {
  /// Null when the user asked only for `text`: the help or the version.
  const Command* command = nullptr;
  Settings settings;
  std::string text;
};

/// `arguments` come after the program's name. Throws an InputError for bad usage.
CommandLine parse_command_line(const std::vector<std::string>& arguments);

/// The whole program: runs the command that `arguments` name, and prints its report.
ExitStatus run_program(const std::vector<std::string>& arguments);

}  // namespace locus
