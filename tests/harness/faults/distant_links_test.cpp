#include "workshop.hpp"

using namespace locus::test;

namespace {

/// The first vertex writes to all others, which output when that arrives, in milliseconds.
constexpr std::string_view announcer = R"(
    def on_start(self):
        if self.id == 0:
            for other in (1, 2, 3): self.send_to(other, "hello")
    def on_receive(self, sender, message): self.output = round(1000 * self.now))";

constexpr std::string_view cities =
    "source,target,wait,speed,lost\na,b,10,1000,0\nb,c,20,1,0\nc,d,40,1000,1\na,d,500,1000,0\n";

}  // namespace

TEST_CASE_METHOD(Workshop, "vertices that are not neighbours talk along the quickest path") {
  const std::string plain = "--reach all --protocol " + protocol(announcer);
  const std::string options = plain + " --link-delay wait:ms --graph " + write("g.csv", cities);
  CHECK(outputs(options) == json{nullptr, 10, 30, 500});
  CHECK(outputs(options + " --link-rate speed:kbit")[2] > 30 + 13);
  CHECK(outputs(options + scenario("message", {"from='a';to='c';hold='5ms'"}))[2] == 35);
  CHECK(outputs(plain + " --graph path:4" + scenario("link", {"from='1';to='2';delay='7ms'"})) ==
        json{nullptr, 1, 8, 9});
  CHECK(outputs(plain + " --graph path:4 --delay 7ms") == json{nullptr, 7, 7, 7});

  // The link layer gives up on a path that lets nothing through.
  const std::string line = write("h.csv", cities.substr(0, cities.find("a,d")));
  CHECK(run(plain + " --link-loss lost --graph " + line)["outputs"][0] ==
        json{nullptr, 1, 1, nullptr});
}

TEST_CASE_METHOD(Workshop, "a pair without a path needs --delay") {
  const std::string options = "--reach all --link-delay wait:ms --protocol " + protocol(announcer) +
                              " --graph " + write("g.csv", "source,target,wait\na,b,10\nc,d,20\n");
  CHECK_THAT(refusal(options), Contains("no path joins 'a' and 'c'; --delay"));
  CHECK(outputs(options + " --delay 99ms") == json{nullptr, 10, 99, 99});
}

TEST_CASE_METHOD(Workshop, "distant links change nothing but the cost of rounds") {
  const std::string options =
      "--reach all --graph " + write("g.csv", cities) + " --protocol " + protocol(R"(
    def step(self, inbox):
        self.output = (self.output or 0) + sum(sender * value for sender, value in self.received)
        if self.round == 3: return self.halt()
        for other in range(4): self.send_to(other, self.id + self.round))");
  const std::string stormy = options +
                             " --link-delay wait:ms --jitter 50ms --loss 20% --synchronizer " +
                             GENERATE("alpha", "beta");
  const json alone = run(stormy + " --threads 1");
  CHECK(alone["outputs"][0] == outputs(options + " --engine lockstep"));
  CHECK(alone["messages"] == run(stormy + " --threads 2")["messages"]);
}
