#include "harness/faults/workshop.hpp"

namespace locus::test {

TEST_CASE_METHOD(Workshop, "a handler that is a generator or a coroutine is refused") {
  const auto [body, words] = GENERATE(table<std::string, std::string>(
      {{"def on_start(self): yield", "on_start contains yield"},
       {"async def step(self, inbox): self.halt()", "step is async"},
       {"def on_start(self): pass\n    async def on_timer(self, timer): yield",
        "on_timer is async"},
       {"@(lambda f: lambda self: f(self))\n    def on_start(self): yield",
        "on_start contains yield"}}));
  const json result = run("--graph path:2 --protocol " + protocol("\n    " + body));
  CHECK(result["exit"] == 1);
  CHECK_THAT(result.value("error", ""), Contains(words));
}

TEST_CASE_METHOD(Workshop, "so is such a function of an adversary or a checker") {
  const std::string good = "--graph path:2 --protocol " + protocol(idler);
  const std::string traitor = protocol("\n    def on_start(self): yield", "", "traitor.py");
  CHECK_THAT(
      run(good + " --adversary " + traitor + scenario("fault", {"kind='byzantine';vertex=0"}))
          .value("error", ""),
      Contains("on_start contains yield"));
  CHECK_THAT(refusal(good + " --check " + write("c.py", "def check(graph, outputs): yield 'bad'")),
             Contains("check contains yield"));
  CHECK_THAT(
      refusal(good + " --check " + write("c.py", "async def invariant(graph, outputs, now): pass")),
      Contains("invariant is async"));
}

TEST_CASE_METHOD(Workshop, "generators that the protocol runs itself are its own business") {
  CHECK(outputs("--graph path:2 --protocol " + protocol(R"(
    async def later(self): pass
    def numbers(self): yield 7
    @(lambda f: lambda self: list(f(self)))
    def on_start(self): self.output = sum(self.numbers()); yield)")) == json{7, 7});
}

TEST_CASE_METHOD(Workshop, "a Python that is too old is told the version needed") {
  write("sitecustomize.py", "import sys\nsys.version_info = (3, 9, 18, 'final', 0)");
  const std::string old = fmt::format("PYTHONPATH={}:python ", path());
  for (const std::string& command : {"locus run --graph path:2 --protocol " + protocol(idler),
                                     std::string("python3 -B -c 'import locus'")}) {
    const Outcome outcome = shell(old + command);
    CHECK(outcome.status != 0);
    CHECK_THAT(outcome.err, Contains("needs Python 3.10 or later") && Contains("is 3.9"));
  }
}

}  // namespace locus::test
