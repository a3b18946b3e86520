#include <algorithm>
#include <catch2/catch.hpp>

#include "locus/protocols/interface/plugin.hpp"
#include "support/files.hpp"
#include "support/program.hpp"

namespace locus::test {
namespace {

using Catch::Contains;
using nlohmann::json;

void must_succeed(const std::string& command) {
  const Outcome outcome = shell("set -e; " + command);
  CAPTURE(command, outcome.out, outcome.err);
  REQUIRE(outcome.status == 0);
}

TEST_CASE("the C++ starter builds against the build tree, as it says") {
  CHECK(std::ranges::count(contents_of("examples/plugin/flood.cpp"), '\n') <= 30);
  const ScratchFolder folder;
  const std::string there = "cd " + folder.path() + "; ";
  const json made = json::parse(shell(there + "locus new mine --language cpp --json").out);
  REQUIRE(made["next"].size() == 3);
  for (const json& command : made["next"]) must_succeed(there + command.get<std::string>());

  const std::string run = "run --graph torus:4x4 --check flood --audit --protocol ";
  for (const char* engine : {"lockstep", "simulated", "actors"}) {
    const json result = locus_json(run + folder.path("mine/build/mine.so") + " --engine " + engine);
    CHECK(result["valid"] == true);
    CHECK(result["audit"] == "pass");
  }
}

constexpr const char* cheat_source = R"(
#include <locus/protocols/interface/plugin.hpp>
struct Cheat {
  explicit Cheat(const locus::Local& local) : fails(local.param("fail")), rank(count++) {
    if (local.role() == "Reader") seen = local.ids_of_role("Idle").at(0);
  }
  void step(locus::Round& round) {
    if (fails) throw std::runtime_error("as asked");
    if (seen) {
      const auto write = round.invoke("write", {1});
      const auto read = round.invoke("read");
      round.respond(write);
      round.respond(read, *seen);
    }
    round.halt();
  }
  std::optional<std::int64_t> seen;
  int output() const { return rank; }
  static inline int count = 0;
  bool fails;
  int rank;
};
LOCUS_PLUGIN(Cheat)
)";

constexpr const char* counter_source = R"(
from locus import Vertex
class Counter(Vertex):
    def step(self, inbox):
        self.output = self.round % 5
)";

TEST_CASE("plug-ins build against an installation, and the wrong ones are caught") {
  const ScratchFolder folder;
  folder.write("cheat.cpp", cheat_source);
  folder.write("future.cpp", "extern \"C\" { unsigned locus_plugin_entry[4] = {99}; }\n");
  folder.write("rising.cpp", contents_of("examples/plugin/rising.cpp"));
  folder.write("other.cpp", "int other;\n");
  folder.write("CMakeLists.txt",
               "cmake_minimum_required(VERSION 3.25)\nproject(mine CXX)\n"
               "find_package(locus REQUIRED)\nlocus_add_plugin(cheat cheat.cpp)\n"
               "locus_add_plugin(rising rising.cpp)\n"
               "add_library(future MODULE future.cpp)\nadd_library(other MODULE other.cpp)\n");
  const std::string build = std::filesystem::path(program_path()).parent_path();
  must_succeed("cd " + folder.path() + "; cmake --install " + build + " --prefix $PWD/usr\n" +
               "cmake -S . -B build -DCMAKE_PREFIX_PATH=$PWD/usr; cmake --build build\n" +
               "PYTHONPATH=usr/lib/python3/dist-packages python3 -c 'import locus; locus.Vertex'");

  const auto run = [&](const std::string& file, const std::string& options = "") {
    return locus_json("run --graph path:3 --protocol " + folder.path(file) + ' ' + options);
  };
  CHECK(run("build/cheat.so")["outputs"] == json::parse("[[0,1,2]]"));
  CHECK_THAT(run("build/cheat.so", "--audit")["error"], Contains("global variable"));
  CHECK_THAT(run("build/cheat.so", "--param fail=1")["error"], Contains("round 0: as asked"));

  folder.write("count.py", counter_source);
  const std::string watched = "--check " + folder.path("build/rising.so") + " --samples 2 --until ";
  const json rising = run("count.py", watched + "4");
  CHECK(rising["valid"] == true);
  CHECK(rising["measures"]["sum"] == 3 * 4);
  const json fallen = run("count.py", watched + "9");
  CHECK(fallen["status"] == "violated");
  CHECK_THAT(fallen["error"], Contains("after round 5: the number of vertex 0 fell"));
  CHECK_THAT(run("build/rising.so")["error"], Contains("LOCUS_PLUGIN"));

  const std::string roles = "--roles Reader=1,Idle=rest --check linearizable:register --ids ";
  CHECK(run("build/cheat.so", roles + "sequential")["valid"] == true);
  CHECK(run("build/cheat.so", roles + "random --seed 1")["valid"] == false);

  const json future = run("build/libfuture.so");
  CHECK(future["exit"] == 2);
  CHECK_THAT(future["error"], Contains("libfuture.so") && Contains("interface version 99"));
  CHECK_THAT(run("build/libother.so")["error"], Contains("not a Locus plug-in"));
  folder.write("text.so", "not a library");
  CHECK_THAT(run("text.so")["error"], Contains("cannot load"));
}

}  // namespace
#if defined(__GLIBCXX__) && defined(__x86_64__)
TEST_CASE("the types that a plug-in sees keep their sizes, so that released ones still load") {
  // Version 3 has added to the ends of these two.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Winvalid-offsetof"
  using OldProblem = std::array<char, offsetof(Problem, roles)>;
  using OldMarkLog = std::array<char, offsetof(MarkLog, operations)>;
#pragma GCC diagnostic pop
  CHECK(layout_of<Graph, OldProblem, RunSetup, Message, Round, Reaction, Stimulus, OldMarkLog,
                  Output, Share, Table, TurnExtras, Scene>() == 2540321272U);
  CHECK(layout_of<Problem, MarkLog>() == 43072U);
}
#endif

}  // namespace locus::test
