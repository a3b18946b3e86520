#include <set>

#include "workshop.hpp"

using namespace locus::test;

TEST_CASE_METHOD(Workshop, "a stop reaches only whom it names, and an omission only its link") {
  const std::string options = "--graph complete:4 --protocol " + protocol(listener) +
                              scenario("fault", {"kind='stop';vertex='0';round=0;reaches=['2']",
                                                 "kind='omit';from='1';to='3';round=1"});
  for (const std::string& engine : all_engines) {
    CHECK(outputs(options + engine) == R"([null,["23","23"],["013","13"],["12","2"]])"_json);
  }
  CHECK(outputs("--graph complete:3 --protocol " + path("p.py") +
                scenario("fault", {"kind='stop';vertex='0';round=1;reaches=[]"})) ==
        R"([null,["02","2"],["01","1"]])"_json);
}

TEST_CASE_METHOD(Workshop, "amnesia leaves only the stable state, and a plain crash leaves all") {
  const std::string options = "--graph path:2 --protocol " + protocol(R"(
    def __init__(self): self.log = []
    def note(self, what):
        self.log.append(what)
        self.stable["notes"] = self.stable.get("notes", 0) + 1
        self.output = [self.log, self.stable["notes"]]
    def on_start(self): self.note("start")
    def on_recovery(self): self.note("back"))");
  const std::string crash = "kind='crash';vertex='1';at='1ms';for='2ms'";
  for (const char* engine : {"", " --engine actors"}) {
    CHECK(outputs(options + engine + scenario("fault", {crash}))[1] ==
          R"([["start","back"],2])"_json);
    CHECK(outputs(options + engine + scenario("fault", {crash + ";amnesia=true"}))[1] ==
          R"([["start"],2])"_json);
  }
}

TEST_CASE_METHOD(Workshop, "a vertex that has halted starts again after amnesia") {
  const std::string count =
      "\n        self.output = self.stable['n'] = self.stable.get('n', 0) + 1; self.halt()";
  CHECK(outputs("--graph path:2 --protocol " + protocol("\n    def on_start(self):" + count) +
                scenario("fault", {"kind='crash';vertex='1';at='1ms';for='2ms';amnesia=true"})) ==
        json{1, 2});
  CHECK(outputs("--graph path:2 --protocol " + protocol("\n    def step(self, inbox):" + count) +
                scenario("fault", {"kind='crash';vertex='1';round=3;for=2;amnesia=true"})) ==
        json{1, 2});
}

TEST_CASE_METHOD(Workshop, "corrupt calls on_corrupt, before that round's step or at that time") {
  CHECK(outputs("--graph path:2 --until 5 --protocol " + protocol(R"(
    def on_corrupt(self): self.output = self.round
    def step(self, inbox): pass)") +
                scenario("fault", {"kind='corrupt';vertex='1';round=3"})) == json{nullptr, 3});
  CHECK(outputs("--graph path:2 --protocol " + protocol(R"(
    def on_corrupt(self): self.output = self.now
    def on_start(self): pass)") +
                scenario("fault", {"kind='corrupt';vertex='1';at='250ms'"})) ==
        json{nullptr, 0.25});
}

TEST_CASE_METHOD(Workshop,
                 "a Byzantine vertex lies in strings, in words it has heard, and keeps silent") {
  const std::string options = "--graph star:40 --until 2 --protocol " + protocol(R"(
    def step(self, inbox):
        self.output = inbox[0]
        self.broadcast("attack" if self.id == 0 else "retreat"))") +
                              scenario("fault", {"kind='byzantine';vertex='0'"});
  const json heard = outputs(options + " --engine lockstep");
  const std::set<json> kinds(heard.begin() + 1, heard.end());
  CHECK((kinds.contains("attack") && kinds.contains("retreat") && kinds.contains(nullptr)));
  CHECK(kinds.size() > 3);
  CHECK(outputs(options + " --loss 10% --network-seed 9") == heard);
}

TEST_CASE_METHOD(Workshop, "an adversary takes its vertices over, may collude, and need not halt") {
  const std::string options =
      "--graph complete:4 --protocol " + protocol(listener) + " --adversary " +
      protocol(R"(
    gang = []
    def __init__(self): self.gang.append(self.id)
    def step(self, inbox): self.broadcast("x" * len(self.gang)))",
               "", "evil.py") +
      scenario("fault", {"kind='byzantine';vertex='0'", "kind='byzantine';vertex='1';round=1"});
  for (const std::string& engine : all_engines) {
    CHECK(outputs(options + engine) == R"([null,null,["xx13","xxxx3"],["xx12","xxxx2"]])"_json);
  }
  CHECK(outputs("--graph path:2 --protocol " + protocol(R"(
    def on_start(self): self.output = []; self.broadcast("honest")
    def on_message(self, port, message): self.output.append(message))") +
                " --adversary " +
                protocol("\n    def on_start(self): self.broadcast(self.now)", "", "evil.py") +
                scenario("fault", {"kind='byzantine';vertex='0';at='5ms'"})) ==
        R"([null,["honest",0.005]])"_json);
}

TEST_CASE_METHOD(Workshop, "a skewed clock shows another time, and its timers follow it") {
  const json result = run("--graph path:2 --protocol " + protocol(R"(
    def on_start(self): self.set_timer(1)
    def on_timer(self, timer): self.output = self.now)") +
                          scenario("fault", {"kind='skew';vertex='1';offset='-3s';rate=0.5"}));
  CHECK(result["outputs"][0] == json{1.0, -2.0});
  CHECK(result["virtual_ms"] == 2000);
}

TEST_CASE_METHOD(Workshop, "a lasting crash blocks only the others that must halt") {
  const std::string crash = scenario("fault", {"kind='crash';vertex='0';at='1ms'"});
  const std::string timed =
      "\n    def on_start(self): self.set_timer(1)\n    def on_timer(self, timer): ";
  CHECK(outputs("--graph path:2 --protocol " +
                protocol(timed + "self.output = 1; self.broadcast(1)") + crash) ==
        json{nullptr, 1});
  CHECK(run("--graph path:2 --protocol " + protocol(timed + "self.halt()\n    must_halt = True") +
            crash)["exit"] == 0);
  const json waiting =
      run("--graph path:2 --protocol " + protocol(timed + "pass\n    must_halt = True") + crash);
  CHECK((waiting["exit"] == 3 && waiting["blocked"] == json{"1"}));
}

TEST_CASE_METHOD(Workshop, "a link is different for a period") {
  CHECK(outputs(
            "--graph path:2 --until 50ms --protocol " + protocol(R"(
    def on_start(self): self.output = []; self.on_timer(0)
    def on_timer(self, timer): self.broadcast(self.now); self.set_timer(0.02)
    def on_message(self, port, sent): self.output.append(round(1000 * (self.now - sent))))") +
            scenario("link", {"from='0';to='1';one_way=true;at='15ms';for='10ms';delay='7ms'"})) ==
        json{{1, 1, 1}, {1, 7, 1}});
}

TEST_CASE_METHOD(Workshop, "in the event style, messages can be omitted, missed and made up") {
  const std::string options = "--graph path:2 --links fifo --protocol " + protocol(R"(
    def on_start(self): self.output = []; self.on_timer(0)
    def on_timer(self, count):
        if self.is_root: self.send(0, count)
        if count < 2: self.set_timer(0.01, count + 1)
    def on_message(self, port, message): self.output.append(message))");
  const auto heard = [&](const std::string& keys) {
    return outputs(options + scenario("fault", {keys}))[1];
  };
  CHECK(heard("kind='omit';from='0';to='1';at='5ms';for='10ms'") == json{0, 2});
  CHECK(heard("kind='cut';from='0';to='1';at='5ms';for='10ms'") == json{0, 1, 2});
  CHECK(heard("kind='stop';vertex='0';at='10.5ms'") == json{0, 1});
  CHECK(heard("kind='stop';vertex='0';at='10.5ms';misses=['1']") == json{0});
  CHECK(heard("kind='lie';from='0';to='1';at='5ms';message='7'") == json{0, 7, 1, 2});
}

TEST_CASE_METHOD(
    Workshop, "the old floor of delays is no option, but a scenario that has it runs as it did") {
  const std::string options = "--graph path:40 --protocol bfs --delay 10ms --jitter 50ms";
  CHECK_THAT(refusal(options + " --floor raises-mean"), Contains("scenario"));
  const json stored = run(options + " --scenario " + write("s.toml", "floor = 'raises-mean'"));
  CHECK(stored["virtual_ms"] > run(options)["virtual_ms"]);
}

TEST_CASE_METHOD(Workshop, "a fault that cannot strike as written is refused before the run") {
  const std::string in_rounds = "--graph path:3 --protocol " + protocol(listener, "", "rounds.py");
  const std::string by_events = "--graph path:3 --protocol " + protocol(idler, "", "events.py");
  const auto refused = [&](const std::string& options, const std::string& keys) {
    return refusal(options + scenario("fault", {keys}));
  };
  CHECK_THAT(refused(by_events, "kind='stop';vertex='0';round=1"),
             Contains("s.toml:4") && Contains("has no rounds"));
  CHECK_THAT(refused(by_events, "kind='omit';from='0';to='1';round=0"), Contains("has no rounds"));
  CHECK_THAT(refused(in_rounds, "kind='stop';vertex='0';round=1;misses=['1']"),
             Contains("by time"));
  CHECK_THAT(refused(in_rounds, "kind='byzantine';vertex='0';repeats=true"),
             Contains("event style"));
  CHECK_THAT(refused(in_rounds, "kind='stop';vertex='0';at='1ms'"), Contains("give `round`"));
  CHECK_THAT(refused(in_rounds, "kind='stop';vertex='0';round=1;reaches=['2']"),
             Contains("no edge joins"));
  CHECK_THAT(refused(in_rounds, "kind='corrupt';vertex='0';round=1"), Contains("on_corrupt"));
  CHECK_THAT(refused(in_rounds, "kind='skew';vertex='0';rate=2"), Contains("no clock"));
  CHECK_THAT(refused(by_events, "kind='crash';vertex='0';amnesia=true"), Contains("never ends"));
  CHECK_THAT(refused(in_rounds + " --engine lockstep", "kind='crash';vertex='0'"),
             Contains("lockstep"));
  CHECK_THAT(refusal(in_rounds + " --adversary " + path("rounds.py")), Contains("byzantine"));
  CHECK_THAT(refusal(in_rounds + " --adversary " + path("events.py")), Contains("style"));
  CHECK_THAT(refusal("--graph path:3 --protocol flood --scenario " +
                     write("a.toml", "adversary = 'rounds.py'")),
             Contains("only the command line"));
}

TEST_CASE_METHOD(Workshop, "a trace says which message or timer caused each step") {
  outputs(
      "--graph cycle:4 --jitter 900us --trace " + path("t.jsonl") + " --protocol " + protocol(R"(
    turn = -1
    def act(self):
        self.turn += 1
        if self.turn < 12: self.broadcast(self.turn); self.broadcast(self.turn); self.set_timer(0.002, self.turn)
    def on_start(self): self.act()
    def on_message(self, port, message): self.act()
    def on_timer(self, timer): self.act())") +
      GENERATE(as<std::string>(), "", " --loss 30% --links fifo", " --duplicate 30% --links raw") +
      scenario("fault", {"kind='cut';from='0';to='1';at='2ms';for='3ms'"}));
  int caused = 0;
  for (const json& event : events("t.jsonl")) {
    if (event.value("event", "") != "step" || event["cause"]["kind"] == "start") continue;
    // Each message and timer holds the turn that made it.
    const json& cause = event["cause"];
    REQUIRE(cause.value("payload", cause.value("timer", "")) == cause["turn"].dump());
    ++caused;
  }
  CHECK(caused > 150);
}
