#include "workshop.hpp"

using namespace locus::test;

namespace {

constexpr std::string_view counter =
    "\n    def step(self, inbox): self.output = self.round; self.broadcast(1)";
constexpr std::string_view ticker = R"(
    def on_start(self): self.output = 0; self.set_timer(0.01 + 0.001 * self.id)
    def on_timer(self, timer): self.output += 1; self.set_timer(0.01))";
constexpr std::string_view total =
    "def measure(graph, outputs, now): return {'total': sum(outputs), '=none': None}";

}  // namespace

TEST_CASE_METHOD(Workshop,
                 "an invariant sees whole rounds, and ends the run after the one that breaks it") {
  const std::string options =
      "--graph path:9 --check " + path("p.py") + " --protocol " + protocol(counter, R"(
def invariant(graph, outputs, now):
    if outputs != [now] * 9: return "a torn round"
    return now < 4)");
  for (const std::string& engine : all_engines) {
    const json result = run(options + engine);
    CHECK((result["exit"] == 1 && result["status"] == "violated" && result["valid"] == false &&
           result["rounds"] == 4));
    CHECK(result["error"] == "the invariant broke after round 4: invariant returned False");
    CHECK(result["outputs"][0][8] == 4);
  }
}

TEST_CASE_METHOD(Workshop,
                 "in the event style it sees each change in order of time, however brief") {
  // Both changes fall in one window of the engine, and the later vertex's comes first.
  const json result =
      run("--graph path:2 --delay 1s --check " + path("p.py") + " --protocol " +
          protocol(R"(
    def on_start(self): self.output = 0; self.set_timer(0.3 - 0.1 * self.id, 1); self.set_timer(0.35, 0)
    def on_timer(self, timer): self.output = timer)",
                   "def invariant(graph, outputs, now): assert outputs != [0, 1], 'alone'"));
  CHECK(result["error"] == "the invariant broke at 200ms: alone");
  CHECK((result["virtual_ms"] == 200 && result["outputs"][0] == json{0, 1}));
}

TEST_CASE_METHOD(Workshop,
                 "a checker is told who is faulty at each moment, and starts each run afresh") {
  const json result = run(
      "--graph path:4 --until 3 --samples 3 --check " + path("p.py") + " --protocol " +
      protocol(counter, R"(
seen = []
def invariant(graph, outputs, now):
    seen.append(([*graph.stopped], [*graph.down], [*graph.byzantine], graph.correct, outputs[0]))
def check(graph, outputs):
    assert seen == [([], [], [], [0, 1, 2, 3], 0), ([0], [], [], [1, 2, 3], None),
                    ([0], [1], [], [2, 3], None), ([0], [], [2], [1, 3], None)], seen)") +
      scenario("fault", {"kind='stop';vertex='0';round=1", "kind='crash';vertex='1';round=2;for=1",
                         "kind='byzantine';vertex='2';round=3"}));
  CAPTURE(result.value("error", ""));
  CHECK(result["valid"] == true);
}

TEST_CASE_METHOD(Workshop,
                 "measures are taken after each round or at regular times, and at the end") {
  const std::string options =
      "--graph path:2 --series " + path("m.csv") + " --check " + path("p.py") + " --protocol ";
  CHECK(run(options + protocol(counter, total) + " --until 2")["measures"] ==
        R"({"total":4,"=none":null})"_json);
  CHECK(contents_of(path("m.csv")) == "run,round,total,\"'=none\"\n0,0,0,\n0,1,2,\n0,2,4,\n");
  const json result = run(options + protocol(ticker, total) +
                          " --until 25ms --every 10ms --report " + path("r.html"));
  CHECK(
      (result["status"] == "complete" && result["virtual_ms"] == 25 && result["valid"] == nullptr));
  CHECK(contents_of(path("m.csv")) ==
        "run,seconds,total,\"'=none\"\n0,0,0,\n0,0.01,1,\n0,0.02,3,\n0,0.025,4,\n");
  CHECK_THAT(contents_of(path("r.html")), Contains(R"({"x":0.025,"y":4.0})"));
}

TEST_CASE_METHOD(Workshop,
                 "the last measures are columns of a sweep, which resumes and plots them") {
  const std::string sweep =
      "sweep " +
      write("s.toml",
            "graph = 'path:2'\nuntil = [1, 3]\n[[plot]]\nx = 'until'\ny = 'measures.total'\n") +
      " --out " + path("s.csv") + " --report " + path("s.html") + " --check " + path("p.py") +
      " --protocol " + protocol(counter, total);
  REQUIRE(locus_json(sweep)["exit"] == 0);
  CHECK(locus_json(sweep + " --repetitions 2")["resumed"] == 2);
  const std::string table = contents_of(path("s.csv"));
  CHECK_THAT(table, Contains("error,measures.total,measures.=none,files_read,id\n") &&
                        Contains(",,2,,") && Contains(",,6,,"));
  CHECK_THAT(contents_of(path("s.html")), Contains("measures.total against until"));
}

TEST_CASE_METHOD(Workshop, "a checker that cannot do its job says so") {
  const std::string options = "--graph path:2 --until 2 --check " + path("p.py") + " --protocol ";
  CHECK_THAT(refusal(options + protocol(counter, "def invariant(graph, outputs): pass")),
             Contains("invariant(graph, outputs, now)"));
  CHECK_THAT(run(options + protocol(counter, "def measure(g, o, now): return {'a': 'b'}"))["error"]
                 .get<std::string>(),
             Contains("must be a number"));
  CHECK(run(options + protocol(counter, "def invariant(g, o, now): 1 / 0"))["status"] ==
        "violated");
  CHECK_THAT(refusal("--graph path:2 --protocol flood --series " + path("m.csv")),
             Contains("defines measure"));
}
