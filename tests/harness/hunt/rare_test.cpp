#include "harness/faults/workshop.hpp"

namespace locus::test {

TEST_CASE_METHOD(Workshop, "random priorities find a message that must be very late") {
  const std::string hunt = fmt::format(
      "hunt --graph path:2 --protocol examples/searches/late.py --param k=20 --tries 100 --out "
      "{} --seed ",
      path("f.toml"));
  int found = 0;
  for (int seed = 0; seed < 5; ++seed) {
    const json result = locus_json(hunt + std::to_string(seed));
    found += result["found"] == true && result["replays"] == true && result["failure"]["holds"] == 1
                 ? 1
                 : 0;
  }
  CHECK(found >= 4);
  CHECK(locus_json(hunt + "1 --links fifo")["exit"] == 0);
}

TEST_CASE_METHOD(Workshop,
                 "a protocol that counts on a bound meets no long wait from delay alone") {
  const std::string file = protocol(R"(
    def on_start(self): self.broadcast("here"); self.set_timer(10)
    def on_message(self, port, message): self.cancel_timer()
    def on_timer(self, timer): assert False)");
  CHECK(locus_json("hunt --graph path:2 --faults delay --tries 200 --seed 1 --protocol " +
                   file)["exit"] == 0);
}

TEST_CASE_METHOD(Workshop,
                 "twins are two honest copies, each with its own side, input and timers") {
  const std::string events = protocol(R"(
    def on_start(self): self.heard = []; self.set_timer(0.005, None); self.broadcast(self.input) if not self.is_root else 0
    def on_timer(self, timer):
        if self.is_root: self.broadcast([self.input, timer, *sorted(self.heard)])
    def on_message(self, port, message): self.heard.append(message); self.output = message)");
  const std::string rounds = protocol(R"(
    def step(self, inbox):
        if self.round == 0: self.broadcast(self.input)
        if self.round == 1: self.broadcast([self.input, None, *filter(None, inbox)])
        if self.round == 2: self.output = inbox[0]; self.halt())",
                                      "", "rounds.py");
  for (const std::string& file : {events, rounds}) {
    const auto heard = [&](const std::string& keys) {
      const json all = outputs("--graph star:3 --input 0=a --input 1=x --input 2=y --protocol " +
                               file + scenario("fault", {"kind='twins';vertex=0;side=[2]" + keys}));
      return json{all[1], all[2]}.dump();
    };
    CHECK(heard(";input='b'") == R"([["a",null,"x"],["b",null,"y"]])");
    CHECK(heard(";hears_all=true") == R"([["a",null,"x","y"],["a",null,"x","y"]])");
  }
}

TEST_CASE_METHOD(Workshop,
                 "twins break what only survives stops, and not what survives a traitor") {
  const std::string options =
      " --faults twins --max-faulty 1 --each-input 0,1 --seed 1 --tries 150 --out " +
      path("f.toml");
  const std::string trusting = protocol(R"(
    def step(self, inbox):
        if self.round == 0: return self.broadcast(self.input)
        self.output = min(self.input, *inbox); self.halt())");
  const json found =
      locus_json("hunt --graph complete:3 --check agreement --protocol " + trusting + options);
  CHECK(found["replays"] == true);
  CHECK_THAT(found["story"].dump(), Contains("FAULT twins"));
  CHECK(locus_json("hunt --graph complete:5 --protocol phase-king" + options)["exit"] == 0);
  CHECK_THAT(locus_json("explore --graph complete:3 --protocol floodset --faults twins")["error"],
             Contains("cannot try twins"));
}

}  // namespace locus::test
