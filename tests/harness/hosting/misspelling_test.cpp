#include "harness/faults/workshop.hpp"

namespace locus::test {
namespace {

constexpr std::string_view sets_a_timer = R"(
    def on_start(self): self.set_timer(0.001)
    def on_timeout(self, timer): self.output = 1)";

std::string error_of(const std::string& options) {
  return Workshop::run("--graph path:2 " + options).value("error", "");
}

}  // namespace

TEST_CASE_METHOD(Workshop, "a handler with a misspelt name is not silently skipped") {
  CHECK_THAT(error_of("--protocol " + protocol(sets_a_timer)),
             Contains("nothing calls on_timeout: did you mean on_timer?"));
  CHECK_THAT(
      error_of("--protocol " + protocol(fmt::format("{}\n    def onTimer(self, t): pass", idler))),
      Contains("nothing calls onTimer"));
  write("driver.py", "def fire(vertex): vertex.on_timeout(0)");
  const std::string use = GENERATE(
      "def on_timer(self, timer): self.on_timeout(timer)",
      "def on_timer(self, timer): getattr(self, 'on_' + 'timeout')(timer)", "on_timer = on_timeout",
      "import driver\n    def on_start(self): self.driver.fire(self)");
  const std::string body = fmt::format("{}\n    {}", sets_a_timer, use);
  CHECK(outputs("--graph path:2 --protocol " + protocol(body)) == json{1, 1});
}

TEST_CASE_METHOD(Workshop, "a checker's function with a misspelt name is not silently skipped") {
  const std::string broken = "def invarient(graph, outputs, now): return 'never holds'\n";
  const auto checked_by = [&](const std::string& code) {
    return error_of("--protocol bfs --check " + write("c.py", code));
  };
  CHECK_THAT(checked_by(broken + "def check(graph, outputs): pass"),
             Contains("did you mean invariant?"));
  CHECK_THAT(checked_by(broken + "def check(graph, outputs): return invarient(graph, outputs, 0)"),
             Contains("never holds"));
  CHECK(checked_by("def _invariants(): pass\ndef check(graph, outputs): pass").empty());
}

TEST_CASE_METHOD(Workshop, "a forgotten parameter and a timer in words are named") {
  CHECK_THAT(error_of("--protocol " + protocol("\n    def on_start(self): self.params['k']")),
             Contains("KeyError: 'k' (is a --param missing?)"));
  CHECK_THAT(error_of("--protocol " + protocol("\n    def on_start(self): self.set_timer('5ms')")),
             Contains("in seconds such as 0.005, not '5ms'"));
}

}  // namespace locus::test
