#include "locus/harness/commands/command.hpp"

namespace locus {

Command lab_command();
Command sweep_command();
Command grade_command();
Command maelstrom_command();
Command worker_command();

std::vector<Command> system_commands() {
  return {lab_command(), sweep_command(), grade_command(), maelstrom_command(), worker_command()};
}

}  // namespace locus
