// Every command is a library call. This one draws a colouring over a network that loses packets.
#include <iostream>
#include <locus/harness/commands/command.hpp>

int main() {
  locus::Settings settings{{"graph", "torus:4x4"}, {"model", "coloring:q=9"}, {"loss", "10%"}};
  const locus::Report report = locus::run_command(locus::find_command("sample"), settings);
  std::cout << report.summary() << report.error();
  return static_cast<int>(report.status());
}
