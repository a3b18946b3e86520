#include <catch2/catch.hpp>

#include "locus/harness/commands/command.hpp"
#include "locus/harness/options/catalogue.hpp"
#include "support/files.hpp"
#include "support/program.hpp"

using namespace locus;
using namespace locus::test;
using Catch::Contains;

TEST_CASE("bad input gets one line that names the cause, and its status") {
  const ScratchFolder folder;
  const std::string cut_off = folder.write("cut.gml", "graph [ node [ id 1 ]\nnode [ id");
  const std::string negative = folder.write("bad.uai", "MARKOV 1 2 1 1 0\n2 1 -1\n");
  const std::string square = "sample --graph cycle:4 ";
  const std::string colors = square + "--model coloring:q=9 ";
  const auto [arguments, status, cause] = GENERATE_COPY(table<std::string, int, std::string>(
      {{"sample --graph absent.gml --model hardcore", 2, "absent.gml"},
       {square + "--model coloring:q=0", 2, "q"},
       {square + "--model hardcore:lambda=-1", 2, "lambda"},
       {square + "--model colring:q=3", 2, "coloring"},
       {colors + "--sample 3", 2, "--samples"},
       {colors + "--delay 5", 2, "unit"},
       {colors + "--loss 120%", 2, "--loss"},
       {colors + "--engine lockstep --loss 5%", 2, "no effect"},
       {colors + "--burst 4", 2, "without --loss"},
       {colors + "--seed 1 --seed 2", 2, "twice"},
       {colors + "--out samples.txt", 2, ".csv"},
       {"smaple", 2, "sample"},
       {"count --graph grid:30x30 --model coloring:q=9 --method enumeration", 3, "enumerat"}}));
  for (const auto& [line, wanted] : {std::pair{arguments, cause},
                                     {"info --graph " + cut_off, "cut.gml:2"},
                                     {"count --model " + negative, "bad.uai:2"}}) {
    const Outcome outcome = shell("locus " + line);
    CAPTURE(line);
    CHECK(outcome.status == (line == arguments ? status : 2));
    CHECK_THAT(outcome.err, Contains(wanted));
    CHECK(std::ranges::count(outcome.err, '\n') == 1);
  }
}

TEST_CASE("Ctrl-C ends a long run on every engine, and leaves the old file as it was") {
  const std::string engine = GENERATE("lockstep", "simulated", "actors");
  const ScratchFolder folder;
  const std::string out = folder.write("samples.csv", "before");
  const Outcome outcome = shell(
      "timeout --preserve-status --kill-after 60 --signal INT 0.5 locus sample --graph torus:30x30 "
      "--model coloring:q=9 --iterations 1000000000 --engine " +
      engine + " --out " + out + " --metrics " + folder.path("metrics.csv"));
  CHECK(outcome.status == 130);
  CHECK(contents_of(out) == "before");
  CHECK(shell("ls -A " + folder.path()).out == "samples.csv\n");
}

TEST_CASE("an output may not replace an input") {
  const ScratchFolder folder;
  const std::string graph = folder.write("graph.csv", "a,b\nb,c\n");
  CHECK(shell("locus sample --model hardcore --graph " + graph + " --out " + graph).status == 2);
  CHECK(contents_of(graph) == "a,b\nb,c\n");
}

TEST_CASE("one seed writes one file, on any engine and number of threads") {
  const ScratchFolder folder;
  const auto file_with = [&](const std::string& options) {
    REQUIRE(shell("locus sample --graph gnp:n=30,p=0.06 --model potts:q=3,beta=0.2 --samples 3 "
                  "--protocol local-metropolis --iterations 20 --out " +
                  folder.path("out.csv ") + options)
                .status == 0);
    return contents_of(folder.path("out.csv"));
  };
  const std::string expected = file_with("--seed 7 --engine lockstep --threads 1");
  for (const char* options : {"lockstep --threads 2", "actors --threads 1", "actors --threads 2",
                              "actors --delay 200us --jitter 150us", "simulated --loss 30%"}) {
    CHECK(file_with(std::string("--seed 7 --engine ") + options) == expected);
  }
  CHECK(file_with("--seed 8") != expected);
}

TEST_CASE("the manual and the completion know every command and option") {
  const std::string manual = shell("locus --manual").out;
  const auto completions = [](const std::string& words, int place) {
    return shell(fmt::format(R"(source <(locus --completion); COMP_WORDS=({}); COMP_CWORD={}
                                _locus; echo "${{COMPREPLY[*]}}")",
                             words, place))
        .out;
  };
  for (const Command& command : commands()) {
    CHECK_THAT(manual, Contains(".B " + command.name));
    CHECK(shell("locus " + command.name + " --help").status == 0);
  }
  CHECK(completions("locus co", 1) == "count couple\n");
  CHECK(completions("locus sample --sy", 2) == "--synchronizer\n");
  CHECK(completions("locus info --sy", 2) == "\n");
  for (const OptionInfo& option : option_catalogue()) {
    CAPTURE(option.name);
    CHECK(
        std::ranges::any_of(commands(), [&](const Command& it) { return it.takes(option.name); }));
  }
}
