#include "locus/harness/commands/command.hpp"

namespace locus {

// Each is defined beside its work.
Command sample_command();
Command verify_command();
Command count_command();
Command marginals_command();
Command new_command();
Command run_protocol_command();
Command locality_command();
Command info_command();
Command hunt_command();
Command explore_command();
Command couple_command();

const std::vector<Command>& commands() {
  static const std::vector<Command> all = [] {
    std::vector<Command> core{sample_command(),   verify_command(), run_protocol_command(),
                              new_command(),      count_command(),  marginals_command(),
                              locality_command(), info_command(),   couple_command(),
                              hunt_command(),     explore_command()};
    std::ranges::move(system_commands(), std::back_inserter(core));
    return core;
  }();
  return all;
}

}  // namespace locus
