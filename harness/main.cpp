#include "locus/harness/commands/command_line.hpp"

int main(int argc, char** argv) {
  return static_cast<int>(locus::run_program({argv + 1, argv + argc}));
}
