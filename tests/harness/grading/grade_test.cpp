#include "harness/grading/course.hpp"

namespace locus::test {

TEST_CASE("each case gives its points, and each failure a line that replays it") {
  const Workshop shop;
  shop.write("a.toml", R"(graph = "cycle:4"
[[case]]
name = "=plain"
points = 2.5
[[case]]
name = "cut"
links = "raw"
[[case.fault]]
kind = "cut"
from = 0
to = 1
[[case]]
name = "lossy"
command = "hunt"
links = "raw"
faults = "loss"
graph = "path:2"
[[case]]
name = "all orders"
command = "explore"
graph = "path:3"
)");
  shop.protocol(good_flood, "", "good.py");
  shop.protocol(idler, "", "=idle.py");
  const json result = grade_in(shop, "a.toml good.py =idle.py --out grades.csv");
  INFO(result);
  REQUIRE(result["exit"] == 1);
  CHECK(result["possible"] == 5.5);
  CHECK(result["submissions"][0]["points"] == 4.5);
  CHECK(result["submissions"][1]["points"] == 0);
  for (const json& row : result["submissions"]) {
    for (const json& mark : row["cases"]) {
      if (mark["passed"]) continue;
      const Outcome replay =
          shell(fmt::format("cd {} && {}", shop.path(), mark["replay"].get<std::string>()));
      CHECK(replay.status == 1);
      CHECK_THAT(replay.err, Contains(mark["reason"]));
    }
  }
  CHECK_THAT(contents_of(shop.path("grades.csv")), Contains("'=plain: points") &&
                                                       Contains("good.py,4.5,5.5,2.5,1,0,1,") &&
                                                       Contains("'=idle.py"));
}

TEST_CASE("a submission that does nothing for ever gets no points from a search") {
  const Workshop shop;
  const std::string bound =
      GENERATE("", "safety-only = true", "safety-only = true\nmax-depth = 20");
  shop.write("a.toml", "[[case]]\ncommand = 'explore'\ngraph = 'path:3'\n" + bound);
  shop.protocol(good_flood, "", "good.py");
  shop.protocol(R"(
    def on_start(self): self.set_timer(1)
    def on_timer(self, timer): self.set_timer(1))",
                "", "waits.py");
  const json result = grade_in(shop, "a.toml good.py waits.py");
  INFO(result);
  CHECK(result["submissions"][0]["points"] == 1);
  CHECK_THAT(result["submissions"][1]["cases"][0].value("reason", ""),
             Contains(bound.empty() ? "never ends" : "nothing to judge"));
  CHECK_THAT(result.value("notes", json()).dump(), !Contains("is the checker right?"));

  CHECK_THAT(grade_in(shop, "a.toml waits.py ./waits.py")["notes"].dump(),
             Contains("is the checker right?"));
  CHECK_THAT(grade_in(shop, "a.toml .")["error"], Contains("is a folder"));
  const std::string measuring = shop.write("m.py", "def measure(graph, outputs, now): pass");
  const std::string files = fmt::format("{} {}", shop.path("a.toml"), shop.path("waits.py"));
  CHECK_THAT(shell("locus grade " + files + " --check " + measuring).err,
             Contains("only measures"));
}

TEST_CASE("a submission that loops, floods, crashes or eats memory costs only its own row",
          "[slow]") {
  const Workshop shop;
  shop.write("a.toml",
             "[[case]]\ngraph = 'petersen'\nmax-messages = 1000\nmemory = '600MiB'\nbudget = "
             "'2min'\ntimeout = '1min'\n");
  shop.protocol(good_flood, "", "good.py");
  shop.protocol(
      "\n    def on_start(self): self.broadcast(1)\n    def on_message(self, p, m): "
      "self.broadcast(1)",
      "", "floods.py");
  shop.protocol("\n    def on_start(self): __import__('os').abort()", "", "aborts.py");
  shop.protocol(
      "\n    def on_start(self):\n        kept = b'x' * (700 << 20)\n        "
      "__import__('time').sleep(99)",
      "", "eats.py");
  shop.write("garbled.py", "def (");
  const json rows =
      grade_in(shop, "a.toml floods.py aborts.py eats.py garbled.py good.py")["submissions"];
  INFO(rows);
  const std::array reasons{"--max-messages", "signal 6", "600 MiB", "SyntaxError"};
  for (std::size_t i = 0; i < reasons.size(); ++i)
    CHECK_THAT(rows[i]["cases"][0]["reason"], Contains(reasons.at(i)));
  CHECK(rows[4]["passed"] == true);
  CHECK(grade_in(shop, "a.toml good.py")["exit"] == 0);
  CHECK_FALSE(std::filesystem::exists(shop.path("failures")));

  shop.protocol("\n    def on_start(self):\n        while True: print('again')", "", "loops.py");
  CHECK_THAT(
      grade_in(shop, "a.toml loops.py --budget 100ms")["submissions"][0]["cases"][0]["reason"],
      Contains("budget"));
}

TEST_CASE("a mistake in the assignment is bad input, and costs nobody points") {
  const Workshop shop;
  shop.protocol(good_flood, "", "good.py");
  const auto [text, cause] = GENERATE(table<std::string, std::string>(
      {{"graph = 'path:2'", "no [[case]]"},
       {"[[case]]\ngraph = 'path:2'\nloss = 'much'", "a.toml:3"},
       {"[[case]]\ngraph = 'path:2'\npoint = 3", "points"},
       {"[[case]]\ngraph = 'path:2'\ntries = 3", "no effect"},
       {"[[case]]\ngraph = 'path:2'\ntrace = 'good.py'", "cannot set"},
       {"[[case]]\ngraph = 'path:2'\n[[case.fault]]\nkind = 'crash'\nvertex = 7", "no vertex"}}));
  shop.write("a.toml", text);
  const json result = grade_in(shop, "a.toml good.py");
  CHECK(result["exit"] == 2);
  CHECK_THAT(result["error"], Contains(cause));
}

}  // namespace locus::test
