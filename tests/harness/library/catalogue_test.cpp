#include <array>
#include <filesystem>

#include "locus/harness/hosting/library.hpp"
#include "running.hpp"

namespace locus::test {
namespace {

using Catch::Contains;
using nlohmann::json;

TEST_CASE("each protocol of the library is listed, runs by name, and runs the same as a copy") {
  const json list = locus_json("run --list");
  const std::string page = contents_of("docs/library.md");
  for (const LibraryProtocol& protocol : library_protocols()) {
    const std::string name(protocol.name);
    CAPTURE(name);
    CHECK_THAT(page, Contains("--protocol " + name + ' '));
    const json original = valid_run(name, list["library"][name]["example"]);

    const ScratchFolder folder;
    const json made = locus_json(fmt::format("new '{}' --from {}", folder.path("a b/mine"), name));
    REQUIRE(made["exit"] == 0);
    const json copy =
        json::parse(shell(made["next"][0].get<std::string>() + " --seed 1 --json").out);
    CHECK(copy["valid"] == true);
    CHECK(copy["outputs"] == original["outputs"]);
  }
  for (const LibraryChecker& checker : library_checkers()) {
    CHECK_FALSE(library_checker_module(checker.name).empty());
    CHECK(list["checkers"].contains(checker.name));
  }
}

TEST_CASE("a copy overwrites nothing, and is then not made in part") {
  const ScratchFolder folder;
  const std::string checker = folder.write("mine_check.py", "precious");
  const std::string command = "new " + folder.path("mine");
  CHECK_THAT(locus_json(command + " --from raft")["error"], Contains("already exists"));
  CHECK(contents_of(checker) == "precious");
  CHECK_THAT(locus_json(command + " --from rafts")["error"], Contains("raft"));
  CHECK_THAT(locus_json(command + " --from lcr --language cpp")["error"], Contains("Python"));
  CHECK_FALSE(std::filesystem::exists(folder.path("mine.py")));
}

TEST_CASE("a protocol that lacks what it needs is refused before the run") {
  const ScratchFolder folder;
  const std::string inputs = " --inputs " + folder.write("inputs.csv", "0\n2\nx\n");
  const std::string apart = folder.write("apart.edges", "0 1\n2 3\n");
  const std::vector<std::array<std::string, 3>> cases{
      {"floodset", "--graph cycle:5", "complete"},
      {"floodset", "--graph complete:3 --ids none", "identifiers"},
      {"floodset", "--graph complete:3 --param f=-1", "whole number"},
      {"floodset", "--graph complete:3 --param g=1", "it takes f, rounds"},
      {"floodset", "--graph complete:3" + inputs, "a whole number at vertex 2"},
      {"phase-king", "--graph complete:3" + inputs, "0 or 1 at vertex 1"},
      {"paxos", "--graph complete:3 --param forget=vote", "can only be promise"},
      {"raft", "--graph complete:3", "--until"},
      {"chandy-lamport", "--graph cycle:3", "--links fifo"},
      {"lcr", "--graph cycle:3", "--orient ring"},
      {"chord", "--graph cycle:3", "--reach all"},
      {"push-sum", "--until 9 --graph " + apart, "connected"},
  };
  for (const auto& [protocol, options, cause] : cases) {
    CHECK_THAT(error_of_run(protocol, options, 2), Contains(cause));
  }
}

TEST_CASE("a copy is checked as the original is, and so is a class of one's own") {
  const ScratchFolder folder;
  REQUIRE(locus_json("new " + folder.path("mine") + " --from raft")["exit"] == 0);
  const std::string copy = folder.path("mine.py");
  CHECK_THAT(error_of_run(copy, "--graph cycle:5 --until 1s", 2), Contains("complete"));
  CHECK_THAT(error_of_run(copy, "--graph complete:3 --until 1s --param forget=x", 2),
             Contains("can only be vote"));

  const auto own = [&](const std::string& needs) {
    return folder.write(
        "own.py", "from locus import Needs, Vertex\nclass Own(Vertex):\n    needs = " + needs +
                      "\n    def step(self, inbox): self.halt()\n");
  };
  CHECK_THAT(error_of_run(own("Needs('ring')"), "--graph cycle:3", 2), Contains("--orient ring"));
  CHECK_THAT(error_of_run(own("Needs('rings')"), "--graph cycle:3", 1), Contains("not one of"));
  CHECK(locus_json("run --graph path:2 --param any=1 --protocol " + own("['ring']"))["exit"] == 0);
}

TEST_CASE("agreement catches a decision that was nobody's input") {
  const ScratchFolder folder;
  const std::string stubborn = folder.write("stubborn.py", R"(
from locus import Vertex
class Stubborn(Vertex):
    def step(self, inbox):
        self.output = 0
        self.halt()
)");
  const std::string options = "--graph complete:2 --check agreement --inputs ";
  valid_run(stubborn, options + folder.write("mixed.csv", "0\n1\n"));
  CHECK_THAT(error_of_run(stubborn, options + folder.write("ones.csv", "1\n1\n"), 1),
             Contains("no honest vertex's input"));
}

}  // namespace
}  // namespace locus::test
