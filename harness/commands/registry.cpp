#include "locus/harness/commands/command.hpp"

namespace locus {

// Each is defined beside its work.

const std::vector<Command>& commands() {
  // clang-format off
  static const std::vector<Command> all{
  };
  // clang-format on
  return all;
}

}  // namespace locus
