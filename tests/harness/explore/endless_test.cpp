#include "harness/faults/workshop.hpp"

namespace locus::test {
namespace {

class Loops : public Workshop {
 public:
  /// With a file that is its own checker.
  json search(const std::string& command, const std::string& file) const {
    json result = locus_json(fmt::format("{0} --protocol {1} --check {1} --seed 1 --out {2}",
                                         command, file, path("f.toml")));
    UNSCOPED_INFO(result);
    return result;
  }
  json known(const std::string& options, const std::string& name) const {
    return search("explore " + options, "examples/searches/" + name + ".py");
  }
  static json replay(const json& found) {
    return locus_json(found["replay"].get<std::string>().substr(6));
  }
};

bool is_endless(const json& result) {
  return result["exit"] == 1 && result["found"] == true && result["endless"] == true &&
         result["replays"] == true;
}

bool holds(const json& result) {
  return result["exit"] == 0 && result["exhaustive"] == true && result["endless"] == false;
}

constexpr std::string_view ticks = R"(
    def on_start(self): self.output = 0; self.set_timer(0.001)
    def on_timer(self, timer): self.output ^= 1; self.set_timer(0.001))";

}  // namespace

TEST_CASE_METHOD(Loops, "a livelock, a blocked commit and starvation fail, and their cures hold") {
  // scripts/benchmark-explore compares these six with SPIN.
  const json livelock = known("--graph path:2", "polite");
  REQUIRE(is_endless(livelock));
  const auto loop =
      std::ranges::find_if(livelock["story"], [](const json& it) { return it["kind"] == "loop"; });
  CHECK(loop - livelock["story"].begin() == 2);
  CHECK(livelock["story"].end() - loop == 1 + 6);
  const json again = replay(livelock);
  CHECK(again["valid"] == false);
  CHECK(again["messages"]["protocol"] == 3 * 4);
  CHECK(holds(known("--graph path:2 --param yields=1", "polite")));
  CHECK(is_endless(known("--graph star:3 --faults stop", "blocking")));
  CHECK(holds(known("--graph star:3", "blocking")));
  const json starved = known("--graph star:3", "lock");
  REQUIRE(is_endless(starved));
  CHECK_THAT(starved["failure"]["reason"], Contains("'2 gets its turn' is never true"));
  CHECK_THAT(replay(starved)["error"], Contains("'2 gets its turn' is still false"));
  CHECK(holds(known("--graph star:4 --param in_order=1", "lock")));

  const json safe = known("--graph path:2 --safety-only", "polite");
  CHECK(holds(safe));
  CHECK(safe["safety_only"] == true);
}

TEST_CASE_METHOD(Loops, "in a loop a condition need hold only now and then, but a check always") {
  const std::string odd = "(graph, outputs): return outputs[0] == 1";
  CHECK(holds(search("explore --graph path:1", protocol(ticks, "def eventually" + odd))));
  CHECK(is_endless(search("explore --graph path:1", protocol(ticks, "def check" + odd))));
  const json unhalted =
      search("explore --graph path:2",
             protocol("\n    must_halt = True" + std::string(ticks), "def eventually" + odd));
  CHECK(is_endless(unhalted));
  CHECK_THAT(unhalted["failure"]["reason"], Contains("never halts"));
}

TEST_CASE_METHOD(Loops, "must_halt counts where a vertex sets it itself, unless only some do") {
  const auto sets = [&](const std::string& value) {
    return search(
        "explore --graph path:2",
        protocol("\n    def __init__(self): self.must_halt = " + value + std::string(ticks),
                 "def check(graph, outputs): pass"));
  };
  CHECK(is_endless(sets("True")));
  CHECK(holds(sets("False")));
  CHECK_THAT(sets("self.is_root")["error"], Contains("all vertices or for none"));
}

TEST_CASE_METHOD(Loops, "a condition that remembers, or is a text, gets no verdict") {
  const auto with = [&](const std::string& body) {
    return search("explore --graph path:1",
                  protocol(ticks, "seen = []\ndef eventually(graph, outputs): " + body));
  };
  CHECK(with("seen.append(1); return len(seen) < 9")["exit"] == 3);
  CHECK_THAT(with("return {'a': 'no'}")["error"], Contains("must return True or False"));
  CHECK(holds(with("return not seen")));
}

TEST_CASE_METHOD(Loops, "a loop is fair only if timers fire or are cancelled, and faults end") {
  // The two pass a ball for ever, and the root decides when its timer runs out.
  const auto game = [&](const std::string& on_ball) {
    return protocol(R"(
    def on_start(self):
        if self.is_root: self.send(0, "ball"); self.on_recovery()
    def on_recovery(self):
        if self.is_root: self.set_timer(1)
    def on_timer(self, timer): self.output = 1
    def on_message(self, port, ball):
        self.send(0, ball)
        if self.is_root: )" +
                        on_ball,
                    "def eventually(graph, outputs): return outputs[0] == 1");
  };
  CHECK(holds(search("explore --graph path:2 --faults crash", game("pass"))));
  CHECK(holds(search("explore --graph path:2 --faults loss --links raw", game("pass"))));
  CHECK(
      is_endless(search("explore --graph path:2", game("self.cancel_timer(); self.set_timer(1)"))));
}

TEST_CASE_METHOD(Loops,
                 "a loop is found among endlessly many states, and none is claimed to be absent") {
  const std::string resends =
      protocol(R"(
    def on_start(self):
        if not self.is_root: self.on_timer(0)
    def on_timer(self, timer): self.send(0, "vote"); self.set_timer(0.1)
    def on_message(self, port, message):
        self.output = 1
        self.send(port, "commit") if self.is_root else self.halt())",
               "def check(graph, outputs): return outputs[1] == 1 or 1 in graph.stopped");
  CHECK(is_endless(search("explore --graph path:2 --faults stop --max-depth 20", resends)));
  CHECK(search("explore --graph path:2 --max-depth 20", resends)["exit"] == 3);
  const std::string hidden =
      protocol("\n    def __init__(self): self.hidden = (it for it in ())" + std::string(ticks),
               "def eventually(graph, outputs): return False");
  CHECK(search("explore --graph path:1 --max-depth 20", hidden)["exit"] == 3);
}

TEST_CASE_METHOD(Loops, "rounds come back to a state unless the protocol tells them apart") {
  const auto blink = [&](const std::string& output) {
    return search(
        "explore --graph path:2 --max-depth 300 --faults stop",
        protocol("\n    def step(self, inbox): self.output = " + output,
                 "def eventually(graph, outputs): return all(outputs[v] for v in graph.correct)"));
  };
  CHECK(holds(blink("self.round % 3 == 2")));
  CHECK(holds(blink("self.round > 40")));
  const json late = blink("self.round < 40");
  CHECK(is_endless(late));
  CHECK(replay(late)["rounds"] > 40);
  CHECK(blink("self.round * 2 < 1000")["exit"] == 3);
  const json never_halts = search(
      "explore --graph path:2",
      protocol("\n    def step(self, inbox): self.output = 1", "def check(graph, outputs): pass"));
  CHECK(never_halts["exit"] == 3);
  CHECK_THAT(never_halts["error"], Contains("never halt"));
}

TEST_CASE_METHOD(
    Loops, "a run holds a condition to its own end, and to --within while no fault is in force") {
  const std::string file =
      protocol(R"(
    def on_start(self): self.on_recovery()
    def on_recovery(self): self.set_timer(0.01)
    def on_timer(self, timer): self.output = self.params["to"]; self.set_timer(1) if self.input else None)",
               "def eventually(graph, outputs): return {'done': outputs[0] == 'done'}");
  const std::string options =
      fmt::format("--graph path:1 --protocol {0} --check {0} --param to=", file);
  CHECK(run(options + "done")["valid"] == true);
  CHECK_THAT(run(options + "other")["error"], Contains("'done' is false at the end"));
  const json unjudged = run(options + "other --input 0=1 --until 5s");
  CHECK(unjudged["valid"] == nullptr);
  CHECK_THAT(unjudged["notes"].dump(), Contains("--within"));

  const std::string endless = options + "done --input 0=1 --until 5s --within ";
  CHECK(run(endless + "10ms")["valid"] == true);
  CHECK_THAT(run(endless + "9ms")["error"], Contains("still false at 9ms"));
  const std::string crash = scenario("fault", {"kind='crash';vertex=0;at='5ms';for='1s'"});
  CHECK(run(endless + "10ms" + crash)["valid"] == true);
  CHECK_THAT(run(endless + "9ms" + crash)["error"], Contains("still false at 1014ms"));
  CHECK_THAT(refusal("--graph path:2 --protocol flood --within 3"), Contains("eventually"));
}

TEST_CASE_METHOD(Loops, "hunt and grade fail a protocol that starves a vertex") {
  const std::string lock = "examples/searches/lock.py";
  const std::string hunt =
      "hunt --graph star:4 --until 300ms --within 100ms --faults none --tries 5";
  CHECK(search(hunt, lock)["replays"] == true);
  CHECK(search(hunt + " --param in_order=1", lock)["exit"] == 0);
  const std::string assignment =
      write("a.toml",
            "graph = 'star:3'\n[[case]]\nname = 'by port'\ncommand = 'explore'\n"
            "[[case]]\nname = 'in order'\ncommand = 'explore'\nparam = 'in_order=1'\n");
  const std::string checker = write("turns.py", contents_of(lock));
  const Outcome graded = shell(fmt::format("cd {}; locus grade {} $OLDPWD/{} --check {}", path(""),
                                           assignment, lock, checker));
  CHECK_THAT(graded.out, Catch::Matches(R"([^]*lock\.py +FAIL +1 +1\n[^]*never ends[^]*)"));

  const std::string counts = protocol(R"(
    def on_start(self): self.ticks = 0; self.on_timer(0)
    def on_timer(self, timer): self.ticks += 1; self.output = "waiting"; self.set_timer(1))");
  const auto grade = [&](const std::string& keys) {
    return locus_json(fmt::format("grade {} {} --check {}",
                                  write("b.toml", "[[case]]\ngraph = 'path:2'\n" + keys), counts,
                                  checker))
        .dump();
  };
  CHECK_THAT(grade("command = 'explore'\nmax-depth = 9"), Contains("is not proved"));
  CHECK_THAT(grade("until = '9s'"), Contains("every submission would pass"));
}

TEST_CASE_METHOD(Loops, "one order stands for many, and a failure is still a shortest one") {
  const json ring =
      locus_json("explore --graph cycle:40 --orient ring --links fifo --protocol lcr --seed 1");
  CHECK(holds(ring));
  CHECK(ring["reduced"] == true);
  CHECK(ring["states"] < 40 * 40);

  std::string forgetful = contents_of("examples/searches/abd.py");
  const std::string write_back = "if kind == \"done\":";
  forgetful.replace(forgetful.find(write_back), write_back.size(),
                    "if kind == \"done\" or operation == \"r\":");
  const std::string abd =
      "explore --graph complete:5 --reach all --ids sequential --input 3=w1 --input '4=r r'";
  const json found = search(abd, write("abd.py", forgetful));
  CHECK(found["failure"]["shortest"] == true);
  CHECK(found["depth"] == search(abd + " --every-order", path("abd.py"))["depth"]);
  CHECK(holds(search(abd, "examples/searches/abd.py")));
}

}  // namespace locus::test
