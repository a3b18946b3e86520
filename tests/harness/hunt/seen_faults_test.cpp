#include "harness/faults/workshop.hpp"

namespace locus::test {
namespace {

/// Hunts, and holds the saved scenario to the same failure and story under `locus run`.
json hunt_down(const std::string& options) {
  const ScratchFolder folder;
  json found = locus_json("hunt " + options + " --out " + folder.path("found.toml"));
  INFO(options << '\n' << found);
  REQUIRE(found["exit"] == 1);
  CHECK(found["replays"] == true);
  const json replayed = locus_json(found["replay"].get<std::string>().substr(6) + " --story");
  CHECK(replayed["error"] == found["failure"]["reason"]);
  CHECK(replayed["story"] == found["story"]);
  return found;
}

json hunt_in_vain(const std::string& options) {
  const ScratchFolder folder;
  json result =
      locus_json("hunt --seed 1 --tries 100 --out " + folder.path("f.toml") + " " + options);
  INFO(options << '\n' << result);
  CHECK(result["exit"] == 0);
  return result;
}

}  // namespace

TEST_CASE("a FloodSet that is one round short is caught, and the right one is not") {
  const std::string options =
      "--graph complete:4 --protocol floodset --param f=2 --faults stop --max-faulty 2 "
      "--each-input 0,1";
  const json found = hunt_down(options + " --param rounds=2 --seed " + GENERATE("1", "2"));
  CHECK(found["failure"]["faults"] == 2);
  CHECK(found["story"].size() == 6);
  CHECK(hunt_in_vain(options)["unseen"].empty());
}

TEST_CASE("phase king falls to one traitor among four, and holds among five", "[slow]") {
  const std::string options =
      " --protocol phase-king --lies 0,1 --faults byzantine --each-input 0,1";
  const json found = hunt_down("--graph complete:4 --max-faulty 1 --seed 1" + options);
  CHECK(found["failure"]["faulty_vertices"] == 1);
  hunt_in_vain("--graph complete:5 --max-faulty 1" + options);
  CHECK(hunt_down("--graph complete:5 --max-faulty 2 --seed 1" +
                  options)["failure"]["faulty_vertices"] == 2);
}

TEST_CASE("a Raft that forgets its vote is caught, in a short story", "[slow]") {
  const std::string options =
      "--graph complete:3 --protocol raft --until 2s --faults amnesia,delay --max-faulty 1";
  const json found = hunt_down(options + " --param forget=vote --seed 1");
  CHECK_THAT(found["failure"]["reason"], Contains("the invariant broke"));
  CHECK(found["story"].size() <= 25);
  CHECK_THAT(found["story"].dump(), Contains("starts afresh"));
  hunt_in_vain(options);
}

TEST_CASE("each fault that a round-style protocol sees is drawn, and shrunk to one") {
  const Workshop shop;
  const std::string counts = shop.protocol(R"(
    def __init__(self): self.output = 0
    def on_corrupt(self): self.output = -9
    def step(self, inbox):
        self.output += inbox.count(7)
        self.halt() if self.round >= 3 else self.broadcast(7))",
                                           R"(
def check(graph, outputs):
    if any(outputs[v] != 6 for v in graph.correct): return "miscounted")");
  const std::string kind =
      GENERATE("stop", "omit", "amnesia", "corrupt-state", "byzantine", "churn");
  const json found = hunt_down(fmt::format(
      "--graph cycle:4 --seed 1 --protocol {0} --check {0} --faults {1}", counts, kind));
  CHECK(found["failure"]["faults"] == (kind == "churn" ? 0 : 1));
  CHECK(found["failure"]["changes"] == (kind == "churn" ? 2 : 0));
}

TEST_CASE("a hunt chooses identifiers, lies in the event style, and the adversary's place") {
  const Workshop shop;
  const std::string trusts = shop.protocol(R"(
    def on_start(self): self.broadcast("fine")
    def on_message(self, port, message):
        if message == "panic" or self.params.get("order") and self.is_root and self.id == 2:
            raise ValueError("down"))");
  const std::string options = "--graph path:3 --seed 1 --protocol " + trusts;
  hunt_down(options + " --each-ids --faults none --param order=1");
  CHECK_THAT(hunt_down(options + R"( --faults byzantine --lies '"fine","panic"')")["story"].dump(),
             Contains("(forged)"));
  const std::string liar =
      shop.protocol("\n    def on_start(self): self.broadcast('panic')", "", "liar.py");
  CHECK(hunt_down(options + " --adversary " + liar)["failure"]["faulty_vertices"] == 1);
  hunt_in_vain("--graph path:3 --max-faulty 0 --protocol " + trusts + " --adversary " + liar);
}

TEST_CASE("the verdict names the faults that the protocol could not have seen") {
  const std::string options =
      "--graph complete:3 --protocol floodset --faults loss,crash,stop --max-faulty 1";
  CHECK(hunt_in_vain(options)["unseen"] == json{"crash", "loss"});
  const std::string summary = shell("locus hunt --tries 3 " + options).out;
  CHECK_THAT(summary, Contains("could not have seen crash, loss") && !Contains("--links raw"));
  CHECK(hunt_in_vain("--graph path:3 --protocol async-bfs --faults loss,delay")["unseen"] ==
        json{"loss"});
}

TEST_CASE("a hunt whose checker only measures says that it judged nothing") {
  const Workshop shop;
  const auto summary = [&](const std::string& code) {
    return shell(fmt::format("locus hunt --graph path:2 --protocol {} --tries 2 --check {}",
                             shop.protocol(idler), shop.write("c.py", code)))
        .out;
  };
  CHECK_THAT(summary("def measure(graph, outputs, now): pass"), Contains("no output was judged"));
  CHECK_THAT(summary("def invariant(graph, outputs, now): pass"),
             Contains("no failure") && !Contains("judged"));
}

TEST_CASE("a kind that cannot strike the protocol is refused") {
  const auto refusal = [](const std::string& options) {
    const json result = locus_json("hunt --graph cycle:4 " + options);
    CHECK(result["exit"] == 2);
    return result["error"].get<std::string>();
  };
  CHECK_THAT(refusal("--protocol luby-mis --faults corrupt-state"), Contains("on_corrupt"));
  CHECK_THAT(refusal("--protocol floodset --faults stop --lies 0"), Contains("byzantine"));
  CHECK_THAT(refusal("--protocol floodset --lies yes"), Contains("JSON"));
  CHECK_THAT(refusal("--protocol floodset --ids 1,2,3,1"), Contains("identifier 1"));
  CHECK_THAT(refusal("--protocol floodset --input 9=1"), Contains("VERTEX=VALUE"));
}

TEST_CASE("the budget ends a try that is stuck in a step") {
  const Workshop shop;
  const std::string stuck =
      shop.protocol("\n    def on_start(self):\n        __import__('time').sleep(999)");
  const json result =
      locus_json("hunt --graph path:2 --budget 300ms --timeout 1h --protocol " + stuck);
  CHECK(result["exit"] == 3);
  CHECK_THAT(result["error"], Contains("--budget ran out"));
}

TEST_CASE("a flood that forgets what it has seen is the protocol's failure", "[slow]") {
  const Workshop shop;
  const std::string flood = shop.protocol(R"(
    def on_start(self):
        if self.is_root: self.broadcast(1)
    def on_message(self, port, message): self.broadcast(1))");
  const json found =
      locus_json("hunt --graph petersen --out " + shop.path("f.toml") + " --protocol " + flood);
  CHECK(found["exit"] == 1);
  CHECK_THAT(found["error"], Contains("multiply without end"));
  CHECK(found["story"].size() <= 8);
}

}  // namespace locus::test
