#include "locus/harness/commands/dispatch.hpp"

int main(int argc, char** argv) {
  return static_cast<int>(locus::run_program({argv + 1, argv + argc}));
}
