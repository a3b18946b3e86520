#include "locus/harness/commands/command.hpp"

namespace locus {

Command synthesize_command();
Command lab_command();
Command sweep_command();
Command grade_command();
Command maelstrom_command();
Command worker_command();

std::vector<Command> system_commands() {
  return {synthesize_command(), lab_command(),       sweep_command(),
          grade_command(),      maelstrom_command(), worker_command()};
}

}  // namespace locus
