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

/// A word as a POSIX shell needs it to read it back as text.
std::string shell_word(std::string_view word);

}  // namespace locus
