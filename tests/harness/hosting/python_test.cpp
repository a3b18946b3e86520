#include <algorithm>
#include <catch2/catch.hpp>

#include "support/files.hpp"
#include "support/program.hpp"

namespace locus::test {
namespace {

using Catch::Contains;
using nlohmann::json;

/// A file mine.py with the class Mine, which starts on line 3.
struct Homework {
  explicit Homework(const std::string& body)
      : command("run --protocol " +
                folder.write("mine.py", "import locus, os, random, sys\nclass Mine(locus.Vertex):" +
                                            body + '\n') +
                ' ') {}

  json run(const std::string& options = "--graph path:3") const {
    return locus_json(command + options);
  }
  std::string error(const std::string& options = "--graph path:3") const {
    const json result = run(options);
    CHECK(result["exit"] == 1);
    return result.value("error", "");
  }

  ScratchFolder folder;
  std::string command;
};

json example(const std::string& name, const std::string& options) {
  return locus_json("run --protocol examples/python/" + name + ".py " + options);
}

TEST_CASE("flooding in Python takes at most 15 lines, and passes under faults and audit") {
  CHECK(std::ranges::count(contents_of("examples/python/flood.py"), '\n') <= 15);
  const json result = example("flood", "--graph torus:4x4 --check flood --loss 20% --audit");
  CHECK(result["exit"] == 0);
  CHECK(result["valid"] == true);
  CHECK(result["audit"] == "pass");
  CHECK(result["messages"]["dropped"] > 0);
}

TEST_CASE("a Python protocol's output depends on the seed, and not on the engine") {
  const Homework homework(R"(
    output = 0
    def step(self, inbox):
        self.output = hash((self.output, self.random.random(), *(m or 0 for m in inbox)))
        self.broadcast(self.output % 1000)
        if self.round == 3: self.halt())");
  const std::string graph = "--graph gnp:n=12,p=0.3 --seed ";
  const json expected = homework.run(graph + "1");
  REQUIRE(expected["exit"] == 0);
  for (const char* options : {"--engine actors", "--loss 20% --jitter 1ms --synchronizer gamma"}) {
    const json result = homework.run(graph + "1 " + options);
    CHECK(result["outputs"] == expected["outputs"]);
    CHECK(result["bits"]["protocol"] == expected["bits"]["protocol"]);
  }
  CHECK(homework.run(graph + "2")["outputs"] != expected["outputs"]);
}

TEST_CASE("a message arrives as it was sent") {
  const Homework homework(R"(
    ALL = [0, -1, 2**64 - 1, -2**63, 7**99, -7**99, True, 0.1, float("inf"), "", "é\n\"", b"\0\xff",
           (), (1, (2, None)), {1, 2}, frozenset("a"), {(1, 2): [3]}, {"$tuple": [1]}, '{"$set":1}']
    def step(self, inbox):
        if self.round == 0:
            return self.send(0, self.ALL)
        self.output = [repr(a) for a, b in zip(self.ALL, inbox[0], strict=True) if repr(a) != repr(b)]
        self.halt())");
  CHECK(homework.run("--graph path:2")["outputs"] == json::parse("[[[],[]]]"));
}

TEST_CASE("a vertex is told its own part of the problem") {
  const Homework homework(R"(
    def step(self, inbox):
        self.output = [self.id, self.degree, self.is_root, self.input, self.weights,
                       self.params["k"], self.iterations, self.max_vertices, self.max_degree]
        self.halt())");
  const json result =
      homework.run("--ids sequential --root b --param k=v --iterations 4 --weight km --graph " +
                   homework.folder.write("g.csv", "source,target,km\na,b,5\nb,c,1.5\n") +
                   " --inputs " + homework.folder.write("inputs.csv", "b,seven\n"));
  CHECK(result["outputs"][0][1] == json::parse(R"([1,2,true,"seven",[5,1.5],"v",4,3,2])"));
  CHECK_THAT(homework.error("--graph path:2 --ids none"), Contains("needs identifiers"));
}

TEST_CASE("an exception shows the student's own traceback, with its vertex and round") {
  const Homework homework(R"(
    def step(self, inbox):
        if self.round == 2 and self.degree == 2:
            1 / 0)");
  // A file beside it that is named like one of the library's must not get in the way.
  homework.folder.write("token.py", "raise SystemExit");
  for (const char* engine : {"lockstep", "simulated", "actors"}) {
    const json result = homework.run(std::string("--graph path:3 --engine ") + engine);
    CHECK(result["exit"] == 1);
    CHECK(result["status"] == "protocol-error");
    CHECK_THAT(result["error"], Contains("vertex 1, round 2: ZeroDivisionError") &&
                                    Contains("mine.py\", line 5, in step") && Contains("1 / 0") &&
                                    !Contains("<locus"));
  }
}

TEST_CASE("a student's other mistakes are named") {
  const std::string step = "\n    def step(self, inbox): ";
  CHECK_THAT(Homework(step + "if").error(), Contains("SyntaxError") && Contains("line 3"));
  CHECK_THAT(Homework(" pass").error(), Contains("must define either step"));
  CHECK_THAT(Homework(step + "self.send(5, 1)").error(), Contains("leads to no neighbour"));
  CHECK_THAT(Homework(step + "self.send(0, 1); self.send(0, 2)").error(), Contains("sent twice"));
  CHECK_THAT(Homework(step + "self.broadcast(self)").error(), Contains("cannot hold a Mine"));
  CHECK_THAT(Homework(step + "os._exit(7)").error(), Contains("exited with status 7"));
  CHECK_THAT(Homework(step + "self.broadcast(999)").error("--graph path:2 --congest 8"),
             Contains("--congest"));
  CHECK_THAT(Homework(step + "\n        while True: pass").error("--graph path:2 --timeout 2s"),
             Contains("no answer within 2s") && Contains("line 4"));
}

TEST_CASE("a protocol that never halts stops at --max-rounds") {
  const Homework rounds("\n    def step(self, inbox): self.broadcast(1)");
  const Homework events(R"(
    def on_start(self): self.set_timer(0.001)
    def on_timer(self, timer): self.set_timer(0.001))");
  for (const Homework* homework : {&rounds, &events}) {
    const json result = homework->run("--graph path:3 --max-rounds 50");
    CHECK(result["exit"] == 1);
    CHECK(result["status"] == "round-limit");
    CHECK_THAT(result["error"], Contains("50 rounds (--max-rounds)"));
  }
}

TEST_CASE("a stray print goes to the log, once") {
  const Homework homework(R"(
    def step(self, inbox):
        print("here")
        os.system("echo there")
        self.halt())");
  const Outcome outcome = shell("locus " + homework.command + "--graph path:1 --audit --json");
  CHECK(json::parse(outcome.out)["status"] == "complete");
  CHECK(outcome.err == "[vertex 0, round 0] here\nthere\n");
}

TEST_CASE("the audit catches a global, unseeded randomness, and a peek at a neighbour") {
  CHECK(example("cheating_leader", "--graph cycle:20 --check leader")["exit"] == 0);
  const json caught = example("cheating_leader", "--graph cycle:20 --check leader --audit");
  CHECK(caught["exit"] == 1);
  CHECK(caught["audit"] == "fail");
  CHECK_THAT(caught["error"], Contains("global variable"));

  const Homework unseeded("\n    def step(self, _): self.broadcast(random.random()); self.halt()");
  CHECK_THAT(unseeded.error("--graph path:2 --audit"), Contains("randomness"));

  const Homework peeking(R"(
    everyone = set()
    def __init__(self): self.everyone.add(self.id)
    def step(self, inbox):
        self.output = self.id == 0 and 1 in self.everyone
        self.halt())");
  CHECK_THAT(peeking.error("--graph path:99 --ids sequential --audit"), Contains("share state"));
}

TEST_CASE("runs of one protocol are independent, or else refused") {
  const Homework counting(R"(
    runs = []
    def step(self, inbox):
        self.runs.append(1)
        self.output = len(self.runs)
        self.halt())");
  CHECK(counting.run("--graph path:1 --samples 3")["outputs"] == json::parse("[[1],[1],[1]]"));
  const Homework hoarding(R"(
    def step(self, inbox):
        self.output = sys.runs = getattr(sys, "runs", 0) + 1
        self.halt())");
  CHECK_THAT(hoarding.error("--graph path:1 --samples 3"), Contains("not independent"));
}

TEST_CASE("a checker of one's own sees the whole graph, and never passes by breaking") {
  const ScratchFolder folder;
  const auto judged_by = [&](const std::string& body) {
    return locus_json("run --graph path:3 --protocol bfs --check " +
                      folder.write("check.py", "def check(graph, outputs): " + body + '\n'));
  };
  CHECK(judged_by("return outputs == [0, 1, 2] and graph.edges == [(0, 1), (1, 2)]")["valid"] ==
        true);
  for (const auto& [body, complaint] : {std::pair{"return False", "returned False"},
                                        {"return 'too far'", "too far"},
                                        {"assert outputs[2] < 2, 'too far'", "too far"},
                                        {"return outputs[9]", "IndexError"},
                                        {"return []", "must return"}}) {
    const json result = judged_by(body);
    CHECK(result["exit"] == 1);
    CHECK(result["valid"] == false);
    CHECK_THAT(result["error"], Contains(complaint));
  }
}

TEST_CASE("the flawed event-style examples fail just where their assumption does") {
  const auto valid = [](const std::string& name, const std::string& options) {
    return example(name, "--graph cycle:6 --seed 1 --samples 10 --check examples/python/" + name +
                             ".py " + options)["valid"];
  };
  CHECK(valid("assumes_order", "--jitter 0.9ms --links fifo") == true);
  CHECK(valid("assumes_order", "--jitter 0.9ms") == false);
  CHECK(valid("assumes_no_loss", "--loss 40%") == true);
  CHECK(valid("assumes_no_loss", "--loss 40% --links raw") == false);
  CHECK(example("stubborn_flood",
                "--graph cycle:6 --seed 1 --check flood --loss 40% --links raw --audit")["exit"] ==
        0);
}

}  // namespace
}  // namespace locus::test
