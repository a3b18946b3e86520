// Protocols on which a search that is only nearly right gives the wrong verdict.
#include "harness/faults/workshop.hpp"

namespace locus::test {
namespace {

class Bench : public Workshop {
 public:
  /// The file is the checker too, if it has a `checker` part.
  json search(const std::string& command, std::string_view body,
              std::string_view checker = "") const {
    const std::string file = protocol(body, checker);
    json result = locus_json(fmt::format("{} --protocol {} {} --out {}", command, file,
                                         checker.empty() ? "" : "--check " + file, path("f.toml")));
    UNSCOPED_INFO(result);
    return result;
  }
};

bool is_caught(const json& result) {
  return result["exit"] == 1 && result["replays"] == true;
}

std::string story_of(const json& result) {
  std::string text;
  for (const json& line : result["story"]) text += line["text"].get<std::string>() + '\n';
  return text;
}

constexpr std::string_view best_effort = R"(
    def on_start(self):
        if self.is_root: self.output = 1; self.broadcast(1); self.halt()
    def on_message(self, port, message): self.output = message; self.halt())";
constexpr std::string_view all_or_none =
    "def check(graph, outputs): return len({outputs[v] for v in graph.correct}) == 1";

constexpr std::string_view counts_votes = R"(
    def on_start(self): self.votes = [0, 0]; self.broadcast(1)
    def on_message(self, port, message):
        if message not in (0, 1): return
        self.votes[message] += 1
        if self.votes[message] == 2 and self.output is None: self.output = message)";
constexpr std::string_view never_zero =
    "def check(graph, outputs): return all(outputs[v] != 0 for v in graph.correct)";

constexpr std::string_view local_maximum = R"(
    def step(self, inbox): self.output = all(self.id > it for it in self.neighbour_ids); self.halt())";

}  // namespace

TEST_CASE_METHOD(Bench, "a vertex that has halted can stop, or omit, before all have its message") {
  const std::string command = GENERATE("explore", "hunt");
  const std::string fault = GENERATE("stop", "omit");
  const json result =
      search(command + " --seed 1 --graph complete:3 --faults " + fault, best_effort, all_or_none);
  REQUIRE(is_caught(result));
  CHECK_THAT(story_of(result), Contains("never gets 1 from 0"));
  if (fault == "stop") CHECK_THAT(story_of(result), Contains("FAULT stop 0"));
}

TEST_CASE_METHOD(Bench, "timers keep their order, unless their vertex is slow for a while") {
  constexpr std::string_view timers = R"(
    def on_start(self): self.set_timer(10, "last"); self.set_timer(0.01, "first"); self.broadcast(1)
    def on_message(self, port, message): self.set_timer(0.01, "second")
    def on_timer(self, timer): self.output = self.output or timer)";
  CHECK(search("explore --graph path:2", timers)["outcomes"].dump() == R"([["first","first"]])");
  const json slow = search("explore --graph path:2 --faults slow", timers);
  CHECK(slow["outcome_count"] == 4);
  CHECK_THAT(slow["outcomes"].dump(), Contains("second") && !Contains("last"));
}

TEST_CASE_METHOD(Bench, "a vertex that crashes before it starts never recovers") {
  const json result = search("explore --graph path:2 --links raw --faults crash --check flood", R"(
    def on_start(self):
        if self.is_root: self.output = 1; self.broadcast("news")
    def on_recovery(self): self.broadcast("news" if self.output else "again?")
    def on_message(self, port, message):
        if message == "news": self.output = 1
        elif self.output: self.send(port, "news"))");
  REQUIRE(is_caught(result));
  CHECK_THAT(story_of(result),
             Contains("FAULT crash 1 at 0ms") && Contains("1 never gets \"news\""));
}

TEST_CASE_METHOD(Bench,
                 "an outage lasts any number of rounds, and stays the kind that was asked for") {
  const std::string command = GENERATE("explore", "hunt");
  const json result = locus_json(
      command +
      " --graph complete:3 --protocol floodset --faults amnesia --each-input 0,1 --seed 1 --out " +
      path("f.toml"));
  REQUIRE(is_caught(result));
  CHECK_THAT(result["error"], Contains("after round 2"));
  CHECK_THAT(contents_of(path("f.toml")), Contains("amnesia = "));
  CHECK(result["failure"]["needs_amnesia"] == false);
}

TEST_CASE_METHOD(Bench, "a traitor may repeat itself, up to the stated bound") {
  const std::string options = " --graph complete:3 --seed 1 --faults byzantine --max-faulty 1";
  const std::string command = GENERATE("explore", "hunt");
  CHECK(is_caught(search(command + options + " --lies 0,1", counts_votes, never_zero)));
  CHECK(search(command + options + " --lies 0,1 --extra-lies 0", counts_votes,
               never_zero)["exit"] == 0);
  if (command == "hunt") CHECK(is_caught(search(command + options, counts_votes, never_zero)));
}

TEST_CASE_METHOD(Bench, "a traitor may speak unprompted") {
  const std::string command = GENERATE("explore", "hunt");
  CHECK(is_caught(search(command + " --graph path:2 --seed 1 --faults byzantine --lies 0", R"(
    def on_start(self): pass
    def on_message(self, port, message): self.output = message)",
                         never_zero)));
}

TEST_CASE_METHOD(Bench, "edges come and go, as often as --max-strikes says") {
  const std::string command = GENERATE("explore", "hunt");
  const std::string options =
      command + " --graph path:2 --seed 1 --faults churn --max-faulty 0 --max-strikes ";
  constexpr std::string_view counter = R"(
    def on_start(self): self.output = 0; self.set_timer(0.01)
    def on_message(self, port, message): pass
    def on_link_down(self, port): self.output += 1; assert self.output < 2)";
  CHECK(search(options + "1", counter)["exit"] == 0);
  CHECK(is_caught(search(options + "2", counter)));
}

TEST_CASE_METHOD(Bench,
                 "a checker that uses the time gets no proof, and one that only keeps it does") {
  const auto [use, status] = GENERATE(
      table<std::string, int>({{"assert now < 5", 3},
                               {"assert math.sin(now) < 0.5", 3},
                               {"assert first.setdefault(0, now) <= now", 3},
                               {"first.setdefault(0, now); assert True, f'at {now}'", 0}}));
  const json result = search("explore --graph path:2", best_effort,
                             "import math\nfirst = {}\ndef invariant(graph, outputs, now): " + use);
  CHECK(result["exit"] == status);
  CHECK(result["exhaustive"] == (status == 0));
}

TEST_CASE_METHOD(Bench, "two states that look alike and act differently are told apart") {
  const json result = search("explore --graph star:3", R"(
    def on_start(self):
        self.heard, self.pool = 0, {1, 2}
        if self.degree == 1: self.send(0, "hi")
    def on_message(self, port, message):
        self.heard += 1
        if self.heard == 1 and port: self.pool.add(self.pool.pop())
        if self.heard == 2: self.set_timer(0.001)
    def on_timer(self, timer): self.output = self.pool.pop())");
  CHECK(result["outcome_count"] == 2);
  CHECK(result["merged"] == false);
}

TEST_CASE_METHOD(Bench, "state outside the vertices gets no proof, wherever it is kept") {
  std::filesystem::create_directory(path("elsewhere"));
  write("elsewhere/far.py", "SEEN = []");
  const std::string keeper =
      GENERATE_COPY(as<std::string>(), "import functools\n@functools.cache\ndef seen(): return []",
                    "import sys\nsys.path.append(__file__[:-4] + 'elsewhere')\nimport far\ndef "
                    "seen(): return far.SEEN");
  const json result = search("explore --graph star:4", R"(
    def on_start(self):
        if self.degree == 1: self.send(0, 1)
    def on_message(self, port, message):
        if not seen(): seen().append(port)
        self.output = seen()[0]
)" + keeper);
  CHECK(result["exit"] == 3);
}

TEST_CASE_METHOD(Bench, "a cache that only saves time does not stand in the way of a proof") {
  CHECK(search("explore --graph star:4", R"(
    def on_start(self): self.broadcast(1)
    def on_message(self, port, message): self.output = row(port)[0]
import functools
@functools.cache
def row(n): return [n])")["exhaustive"] == true);
}

TEST_CASE_METHOD(Bench, "a search says what it held fixed, and without a seed tries further ones") {
  const std::string options = "explore --graph cycle:4 --check leader";
  const json one = search(options + " --seed 1", local_maximum);
  CHECK(one["exit"] == 0);
  CHECK(one["fixed"] == json::array({"ids", "ports"}));
  CHECK_THAT(shell(fmt::format("locus {} --seed 1 --protocol {}", options, path("p.py"))).out,
             Contains("no failure with these identifiers and ports"));
  const json more = search(options + " --seed 1 --further-seeds", local_maximum);
  CHECK(is_caught(more));
  CHECK(more["seed"] > 1);
  CHECK(is_caught(search(options, local_maximum)));

  CHECK(search("explore --graph path:2 --each-ids", local_maximum)["fixed"].empty());
  CHECK(search("explore --graph path:2", best_effort)["fixed"].empty());
  CHECK(locus_json("explore --graph path:3 --protocol bfs")["fixed"].empty());
  CHECK(locus_json("explore --graph path:3 --protocol leader --each-ports")["fixed"] ==
        json{"ids"});
  const json coins =
      search("explore --graph path:1",
             "\n    def step(self, inbox): self.output = self.random.random(); self.halt()");
  CHECK(coins["fixed"] == json{"coins"});
  CHECK(coins["seeds"] > 1);
}

TEST_CASE_METHOD(Bench, "a story tells a duplicate from a message that was sent twice") {
  const std::string ending = GENERATE("assert self.output < 2", "pass");
  const std::string payer = R"(
    def on_start(self):
        self.output = 0
        for _ in range(int(self.params["times"]) * self.is_root): self.send(0, "pay")
    def on_message(self, port, message): self.output += 1; )" +
                            ending;
  const auto story = [&](const std::string& options) {
    return story_of(search("hunt --graph path:2 --links raw --seed 1 --param times=" + options,
                           payer, "def check(graph, outputs): return outputs[1] < 2"));
  };
  CHECK_THAT(story("1"),
             Contains("sends \"pay\" to 1:") && Contains("again (the network duplicated it)"));
  CHECK_THAT(story("2"), Contains("sends \"pay\" to 1 (2 times)") && !Contains("duplicated"));
}

TEST_CASE_METHOD(Bench, "a story says what a waiting vertex last did, and whom it waits for") {
  const json result =
      search("explore --graph star:3 --faults stop", R"(
    def on_start(self):
        self.votes = set()
        if not self.is_root: self.send(0, "yes")
    def on_message(self, port, message):
        self.votes.add(port)
        if len(self.votes) == self.degree: self.broadcast("commit"); self.output = 1; self.halt())",
             "def check(graph, outputs): return all(outputs[v] for v in graph.correct)");
  CHECK_THAT(story_of(result),
             Contains("1 starts, sends \"yes\" to 0") &&
                 Contains("1 is left waiting: it has had no answer from 0 (stopped)"));
}

TEST_CASE_METHOD(Bench, "a story gives the vertex beside an identifier, and what a step sent") {
  const json result = search("explore --graph path:2 --seed 1", R"(
    def on_start(self):
        self.votes = set()
        if self.is_root: self.send(0, "ask")
    def on_message(self, port, message):
        if message == "ask": self.send(port, ("vote", self.id))
        else: self.votes.add(message[1]); self.output = 0)",
                             never_zero);
  CHECK_THAT(story_of(result), Contains("1 gets \"ask\" from 0, sends (\"vote\","));
  CHECK_THAT(result["story"].back()["text"],
             Catch::Matches(R"(.*votes = \{(\d+)\} \(id \1 is vertex 1\))"));
}

}  // namespace locus::test
