#include "harness/faults/workshop.hpp"

namespace locus::test {
namespace {

std::vector<std::string> lines_of(const json& result) {
  INFO(result);
  std::vector<std::string> lines;
  for (const json& line : result.at("story")) lines.push_back(line["text"]);
  return lines;
}

}  // namespace

TEST_CASE("a story leaves out the steps and faults without influence, though they come first") {
  const Workshop shop;
  const std::string relay = shop.protocol(R"(
    def on_start(self):
        for _ in range(20): self.broadcast("chatter")
        if self.id == 0: self.set_timer(0.01, "go")
    def on_timer(self, timer): self.send(0, "bomb")
    def on_message(self, port, message):
        if message != "bomb": return
        if self.id == 1: self.send(1, "bomb")
        else: self.output = "boom")",
                                          R"(
def invariant(graph, outputs, now):
    if "boom" in outputs: return "it went off")");
  const json result =
      Workshop::run(fmt::format("--graph path:4 --protocol {0} --check {0} --story --trace {1}",
                                relay, shop.path("t.jsonl")) +
                    shop.scenario("fault", {"kind='crash';vertex=3;at='5ms';for='1ms'"}));
  CHECK(lines_of(result) == std::vector<std::string>{R"(0 wakes on timer "go", sends "bomb" to 1)",
                                                     R"(1 gets "bomb" from 0, sends "bomb" to 2)",
                                                     R"(2 gets "bomb" from 1: output = "boom")"});
  const json& last = result["story"][2];
  CHECK(last["causes"] == json{1});
  CHECK(std::ranges::count_if(shop.events("t.jsonl"), [&](const json& event) {
          return event.value("event", "") == "step" && event["vertex"] == last["vertex"] &&
                 event["turn"] == last["turn"] && event["value"] == "boom";
        }) == 1);
}

TEST_CASE("in rounds, a story has only the messages that made a difference") {
  const Workshop shop;
  const json result = Workshop::run(
      "--graph complete:3 --protocol floodset --param rounds=1 --story --input 0=0 --input 1=1 "
      "--input 2=1" +
      shop.scenario("fault", {"kind='stop';vertex=0;round=0;reaches=[2]"}));
  CHECK(lines_of(result) ==
        std::vector<std::string>{"0 starts with input 0, sends [0] to 1, 2",
                                 "FAULT stop 0 in round 0, reaches 2", "1 halts: output = 1",
                                 "2 gets [0] from 0: output = 0, known = {0, 1}"});
}

TEST_CASE("no story is told of a run that comes out differently when it is repeated") {
  const Workshop shop;
  const auto run = [&](const std::string& source) {
    return Workshop::run("--graph path:3 --story --check mis --protocol " +
                         shop.protocol("\n    def step(self, inbox):\n        import random\n"
                                       "        self.output = 2 + " +
                                       source + ".randrange(10**9); self.halt()"));
  };
  CHECK(run("self.random").contains("story"));
  const json unseeded = run("random");
  CHECK((unseeded["valid"] == false && !unseeded.contains("story")));
}

TEST_CASE("a story tells of a lost message, and of the step that broke") {
  const Workshop shop;
  const std::string adds = shop.protocol(R"(
    def step(self, inbox):
        if self.round: self.output = sum(inbox); self.halt()
        self.broadcast(1))");
  const std::string options = "--graph path:2 --story --protocol " + adds;
  const std::string told =
      join(lines_of(Workshop::run(options +
                                  shop.scenario("fault", {"kind='omit';from=0;to=1;round=0"}))),
           "\n");
  CHECK_THAT(told,
             Contains("FAULT omit") && Contains("1 never gets 1 from 0") && Contains("1 breaks"));
  CHECK_FALSE(Workshop::run(options).contains("story"));
  CHECK_THAT(Workshop::refusal(options + " --samples 2"), Contains("one run"));
}

}  // namespace locus::test
