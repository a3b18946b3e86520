#include "locus/harness/commands/command.hpp"

namespace locus {

// Each is defined beside its work.
Command count_command();

const std::vector<Command>& commands() {
  // clang-format off
  static const std::vector<Command> all{
    count_command(),
  };
  // clang-format on
  return all;
}

}  // namespace locus
