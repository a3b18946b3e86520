#include <catch2/catch.hpp>

#include "support/files.hpp"
#include "support/program.hpp"

// The files in stored/ are as a release wrote them, and must open in every later one.

using namespace locus::test;

TEST_CASE("a sweep goes on from results of version 1") {
  const ScratchFolder folder;
  const std::string stored = "tests/harness/commands/stored/sweep-v1";
  const std::string out = folder.write("out.csv", contents_of(stored + ".csv"));
  const auto result = locus_json("sweep " + stored + ".toml --repetitions 2 --out " + out);
  CHECK((result["exit"] == 0 && result["resumed"] == 2 && result["rows"] == 4));
}

TEST_CASE("a trace of version 1 reruns event for event") {
  const ScratchFolder folder;
  const std::string stored = "tests/harness/commands/stored/trace-v1.jsonl";
  locus_json("run --scenario " + stored + " --trace " + folder.path("again.jsonl"));
  const auto events = [](const std::string& trace) { return trace.substr(trace.find('\n')); };
  CHECK(events(contents_of(folder.path("again.jsonl"))) == events(contents_of(stored)));
}

TEST_CASE("so does one of an event-style protocol with a liar, whose steps now have causes") {
  const ScratchFolder folder;
  const std::string stored = "tests/harness/commands/stored/trace-v1-byzantine.jsonl";
  locus_json("run --scenario " + stored + " --trace " + folder.path("again.jsonl"));
  const std::string without_causes = R"( | tail -n +2 | sed -E 's/,"turn":[0-9]+,"cause":.*/}/')";
  CHECK(shell("cat " + folder.path("again.jsonl") + without_causes).out ==
        shell("tail -n +2 " + stored).out);
}

TEST_CASE("in a trace of version 2, vertices that are not neighbours keep the usual link") {
  const ScratchFolder folder;
  const auto events = [](const std::string& trace) { return trace.substr(trace.find('\n')); };
  const std::string stored = "tests/harness/commands/stored/trace-v2-distant.jsonl";
  const std::string run = "run --protocol tests/harness/commands/stored/distant_v2.py --scenario ";
  locus_json(run + stored + " --trace " + folder.path("again.jsonl"));
  locus_json(run + folder.path("again.jsonl") + " --trace " + folder.path("third.jsonl"));
  CHECK(events(contents_of(folder.path("again.jsonl"))) == events(contents_of(stored)));
  CHECK(events(contents_of(folder.path("third.jsonl"))) == events(contents_of(stored)));
}

TEST_CASE("in a trace of version 2, named tuples and IntEnums travel without their classes") {
  const ScratchFolder folder;
  const auto events = [](const std::string& trace) { return trace.substr(trace.find('\n')); };
  const std::string stored = "tests/harness/commands/stored/trace-v2-classes.jsonl";
  const std::string run = "run --protocol tests/harness/commands/stored/classes_v2.py ";
  locus_json(run + "--scenario " + stored + " --trace " + folder.path("again.jsonl"));
  locus_json(run + "--scenario " + folder.path("again.jsonl") + " --trace " +
             folder.path("third.jsonl"));
  CHECK(events(contents_of(folder.path("again.jsonl"))) == events(contents_of(stored)));
  CHECK(events(contents_of(folder.path("third.jsonl"))) == events(contents_of(stored)));
  const std::string today = folder.write("s.toml", "version = 3\ngraph = 'path:2'");
  CHECK_THAT(locus_json(run + "--scenario " + today)["outputs"].dump(),
             Catch::Contains("Vote(term=8"));
  CHECK(locus_json("run --protocol flood --scenario " + folder.path("again.jsonl"))["exit"] == 0);
}
