#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "harness/maelstrom/trials.hpp"
#include "locus/models/base/text.hpp"
#include "support/files.hpp"
#include "support/program.hpp"

namespace locus::test {
namespace {

using Catch::Contains;
using nlohmann::json;

struct Bench : ScratchFolder {
  /// The option for a protocol whose class has this body.
  std::string protocol(const std::string& body) const {
    return " --protocol " +
           write("mine.py", "from locus import Vertex\nclass Mine(Vertex):" + body);
  }
  std::string scenario(const std::string& text) const {
    return " --scenario " + write("s.toml", text);
  }
};

/// Each vertex outputs when each of the others' greetings came, in ms.
constexpr const char* greeter = R"(
    def on_start(self):
        self.output = [0] * self.max_vertices
        for other in range(self.max_vertices):
            if other != self.id: self.send_to(other, 1)
    def on_receive(self, sender, message): self.output[sender] = round(self.now * 1000, 3)
)";

json delays_with(const std::string& matrix, const std::string& options = "--graph path:3") {
  const Bench bench;
  const json result =
      locus_json(fmt::format("run --reach all --ids sequential {} --latencies {} {}",
                             bench.protocol(greeter), bench.write("m.csv", matrix), options));
  return result["exit"] == 0 ? result["outputs"][0] : result["error"];
}

TEST_CASE_METHOD(Bench, "Shadow's attributes and [[host]] tables set each vertex's rates") {
  const std::string run =
      "run --protocol mix --iterations 1 --graph " + write("shadow.gml", R"(graph [
    node [ id 0 host_bandwidth_up "45 Kbit" host_bandwidth_down "1 Gbit" ]
    node [ id 1 host_bandwidth_up "1 Gbit" host_bandwidth_down "9 Kbit" ]
    node [ id 2 host_bandwidth_up "1 Gbit" ]
    edge [ source 0 target 1 ] edge [ source 0 target 2 ] ])");
  // A frame has 45 bits. The last vertex that gets one takes the last step.
  const json up = locus_json(run + " --uplink host_bandwidth_up");
  CHECK(up["virtual_ms"] == Approx(3));
  CHECK(up["hosts"]["uplink"]["vertex"] == "0");
  CHECK(up["hosts"]["longest_queue"]["at"] == "uplink");
  CHECK_THAT(locus_json(run + " --downlink host_bandwidth_down")["error"],
             Contains("vertex '2' has no value"));
  CHECK(locus_json(run + " --downlink host_bandwidth_down" +
                   scenario("[[host]]\nvertex = 2\ndownlink = \"1gbit\""))["virtual_ms"] ==
        Approx(6));
  CHECK(locus_json(
            run +
            scenario("[[host]]\nvertex = 0\nprocessing = \"5ms\"\nfor = \"2ms\""))["virtual_ms"] ==
        Approx(6));
}

TEST_CASE_METHOD(Bench, "what makes no sense for hosts or a medium is refused by name") {
  const std::string mix = "run --graph path:3 --protocol mix ";
  const std::string decay = " --graph path:3 --protocol decay ";
  for (const auto& [command, cause] : std::vector<std::pair<std::string, std::string>>{
           {mix + "--queue 1KiB", "no packet waits"},
           {mix + "--uplink 5", "no unit"},
           {mix + "--uplink speed", "no attribute 'speed'"},
           {mix + "--uplink 1mbit --queue 0", "at least 1B"},
           {mix + "--processing 1ms --engine lockstep", "no network"},
           {mix + scenario("[[host]]\nvertex = 0"), "needs uplink"},
           {mix + "--medium radio", "links of its own"},
           {"run" + decay, "--medium radio"},
           {"run" + decay + "--medium radio --reach all", "only its neighbours"},
           {"run" + decay + "--medium radio --synchronizer none", "collide"},
           {"run --graph path:3 --protocol gossip --medium beep", "event-style"},
           {"explore" + decay + "--medium radio", "--medium"},
           {"explore --graph path:2" + protocol("\n    def on_start(self): self.busy(1)"),
            "busy"}}) {
    CAPTURE(command);
    CHECK_THAT(locus_json(command).value("error", ""), Contains(cause));
  }
}

TEST_CASE_METHOD(Bench, "Python and exec: protocols can be busy, in both styles") {
  const std::string run = "run --graph path:2 --delay 1ms";
  CHECK(locus_json(run + protocol(R"(
    def on_start(self):
        self.broadcast(1)
        self.busy(0.25)
        self.busy(0.25)
    def on_message(self, port, message): self.output = self.now
)"))["outputs"][0] == json{0.501, 0.501});
  CHECK(locus_json(run + protocol(R"(
    def step(self, inbox):
        self.halt() if self.round else self.busy(0.5)
)"))["virtual_ms"] == 501);
  const std::string program = write("busy.py", R"(
import json, sys
for line in sys.stdin:
    ask = json.loads(line)
    answer = {"vertex": ask["vertex"]} if "vertex" in ask else {}
    if ask["type"] == "hello": answer = {"version": ask["version"], "style": "events"}
    if ask["type"] == "start": answer.update(busy=0.5, broadcast=1)
    print(json.dumps(answer), flush=True)
)");
  CHECK(locus_json(run + " --protocol 'exec:python3 " + program + "'")["virtual_ms"] == 501);
}

TEST_CASE_METHOD(
    Bench,
    "a trace has the drops and replays, a report plots the queues, and a sweep has their figures") {
  const std::string options =
      " --graph complete:8 --protocol gossip --uplink 1mbit --downlink 500kbit --queue 1500B "
      "--processing 1ms --seed 1";
  const json result = locus_json("run" + options + " --trace " + path("a.jsonl"));
  REQUIRE(result["valid"] == true);
  std::size_t drops = 0;
  const std::string trace = contents_of(path("a.jsonl"));
  for (const std::string_view line : split(trace, '\n'))
    drops += line.find("overflow") != std::string::npos ? 1 : 0;
  CHECK(drops > 0);
  CHECK(result["hosts"]["drops"] == drops);
  locus_json("run --scenario " + path("a.jsonl") + " --trace " + path("b.jsonl"));
  CHECK((contents_of(path("b.jsonl")) == trace));
  locus_json("run" + options + " --report " + path("r.html"));
  CHECK_THAT(contents_of(path("r.html")), Contains("bytes waiting"));
  locus_json("sweep" + options + " --out " + path("t.csv"));
  CHECK_THAT(contents_of(path("t.csv")), Contains("measures.uplink_use"));
}

TEST_CASE_METHOD(Bench, "a timer that is cancelled lets no later one pass a waiting message") {
  // While the hub is busy: an answer, its timer, the other answer, and the other timer.
  CHECK(locus_json("run --graph star:3 --ids sequential" + protocol(R"(
    def on_start(self):
        self.output = 0
        if not self.is_root: return self.set_timer(0.05 if self.id == 1 else 0.2)
        self.set_timer(0.1, 0)
        self.set_timer(0.3, 1)
        self.busy(1)
    def on_timer(self, value):
        if self.is_root: self.output += 1
        else: self.send(0, "answer")
    def on_message(self, port, message): self.cancel_timer(port)
)"))["outputs"][0][0] == 0);
}

TEST_CASE_METHOD(Bench, "a host that goes down loses what is in its uplink") {
  // Each message takes a second.
  const std::string run = "run --graph path:2 --uplink 1mbit" + protocol(R"(
    def on_start(self):
        self.output = []
        for _ in range(10 if self.is_root else 0): self.send(0, bytes(125000))
    def on_recovery(self): self.send(0, 1)
    def on_message(self, port, message): self.output = self.output + [round(self.now)]
)");
  const auto arrivals = [&](const std::string& fault, const std::string& options = "") {
    return locus_json(run + options + scenario("[[fault]]\nvertex = 0\nat = \"2500ms\"\n" + fault))
        .at("outputs")[0][1];
  };
  CHECK(arrivals("kind = \"stop\"") == json{1, 2});
  const std::string crash = "kind = \"crash\"\nfor = \"1500ms\"";
  CHECK(arrivals(crash, " --links raw") == json{1, 2, 4});
  CHECK(arrivals(crash) == json{1, 2, 5, 6, 7, 8, 9, 10, 11, 12, 12});
}

TEST_CASE("a matrix of latencies is read as people publish it") {
  const json whole{{0, 11, 30}, {10, 0, 21}, {31, 20, 0}};
  for (const char* matrix :
       {"0,10,31\n11,0,20\n30,21,0\n", ",10,31\n11,,20\n30,21,\n", "0 10 31\n11 0 20\n30 21 0\n",
        "a,b,c\n0,10,31\n11,0,20\n30,21,0\n", "a,0,10,31\nb,11,0,20\nc,30,21,0\n",
        ",NA,EU,AS\nNA,-,10,31\nEU,11,-,20\nAS,30,21,-\n",
        "from\\to\ta\tb\tc\nc\t30ms\t21 ms\t\na\t\t10\t31\nb\t11\t\t20\n",
        "  a B c\na 0 10 31\nb 11 0 20\nc 30 21 0\n",
        ";a;b;c\r\na;0;10,0;31\r\nb;11;0;20\r\nc;30;21;0\r\n",
        ",7,3,9\n3,11,0,20\n7,0,10,31\n9,30,21,0\n", ",0,1,2\n0,0,10,31\n1,11,0,20\n2,30,21,0\n",
        "0,1,2\n0,10,31\n11,0,20\n30,21,0\n",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",0,10,31\n\"2\",11,0,20\n\"3\",30,21,0\n",
        ",a,b,c,\n1,0,10,31,\n2,11,0,20,\n3,30,21,0,\n",
        "V1 V2 V3\n1 0 10 31\n2 11 0 20\n3 30 21 0\n", ",a,b,c\n0,,10,31\n1,11,,20\n2,30,21,\n"}) {
    CAPTURE(matrix);
    CHECK(delays_with(matrix) == whole);
  }
  // Times that happen to count upwards are no row numbers.
  CHECK(delays_with("a,b,c\n0,10,31,\n1,0,20,\n2,21,0,\n") ==
        json{{0, 1, 2}, {10, 0, 21}, {31, 20, 0}});
}

TEST_CASE("a gap takes the way back, or else the quickest path, or is refused") {
  const json filled{{0, 10, 30}, {10, 0, 20}, {30, 20, 0}};
  CHECK(delays_with("0,10,NA\n-1,0,20\n,20,0\n") == filled);
  CHECK(delays_with("0\n10,0\n30,20,0\n") == filled);
  CHECK(delays_with("0 10 30\n- 0 20\n- - 0\n") == filled);
  for (const auto& [matrix, cause] :
       {std::pair{",a,b,c\na,0,1,\nb,1,0,\nc,,,0\n", "from 'a' to 'c'"},
        {"0,10,31\n11,0\n30,21,0\n", "m.csv:2"},
        {"0 10 30\n0 20\n0\n", "upper triangle"},
        {",a,b\n0,5\n1,0\n", "3 sites"},
        {"0,10,31\n1x,0,20\n30,21,0\n", "'1x'"},
        {"0,10,31\n11,0,20\n", "2 sites"},
        {",1,2,3\n1,,10,20\n2,11,,30\n3,21,31,\n", "times or names"},
        {"NaN,1,2,3\n1,0,10,20\n2,11,0,30\n3,21,31,0\n", "times or names"},
        {"0,1,2,3\n1,0,10,20\n2,11,0,30\n3,21,31,0\n", "times or names"},
        {"from,to,ms\na,b,1\n", "square matrix"}}) {
    CAPTURE(matrix);
    CHECK_THAT(delays_with(matrix).dump(), Contains(cause));
  }
}

TEST_CASE_METHOD(Bench, "a vertex is at its site, or is dealt one") {
  const std::string matrix = ",NA,EU\nNA,0,80\nEU,80,4\n";
  CHECK(delays_with(matrix) == json{{0, 80, 1}, {80, 0, 80}, {1, 80, 0}});
  const auto placed = [&](const char* last) {
    return "--graph " +
           write(
               "g.dot",
               fmt::format("graph {{ a [site=EU]; b [site=EU]; c [site={}]; a -- b -- c }}", last));
  };
  CHECK(delays_with(matrix, placed("NA")) == json{{0, 4, 80}, {4, 0, 80}, {80, 80, 0}});
  CHECK_THAT(delays_with(matrix, placed("Mars")), Contains("'Mars'"));
  write("m.csv", matrix);
  CHECK(locus_json("run --graph path:2 --protocol mix --iterations 1" +
                   scenario("latencies = \"m.csv:rtt\""))["virtual_ms"] == 40);
}

TEST_CASE_METHOD(Bench, "each medium lets a vertex hear what it should") {
  // The hub is silent but in round 2; one leaf sends in rounds 0 to 2, and the other in round 1.
  const std::string run = "run --graph star:3 --ids sequential" + protocol(R"(
    def step(self, inbox):
        self.output = (self.output or "") + "".join(m or "" for m in inbox)
        self.output += "!" if getattr(self, "noise", False) else "."
        if self.round in ([2], [0, 1, 2], [1])[self.id]: self.broadcast("hab"[self.id])
        if self.round == 4: self.halt()
)");
  for (const auto& [medium, heard] : {std::pair{"radio", json{".a....", ".....", "...h.."}},
                                      {"radio:cd", json{".a!!..", ".....", "...h!."}},
                                      {"beep", json{".!!..", ".....", "...!."}}}) {
    for (const char* network : {"", " --loss 30% --synchronizer beta"})
      CHECK(locus_json(run + network + " --medium " + medium)["outputs"][0] == heard);
  }
  CHECK_THAT(locus_json("run --graph star:3 --medium radio" +
                        protocol("\n    def step(self, inbox): self.send(0, 1)"))["error"],
             Contains("use broadcast"));
}

TEST_CASE("the library's protocols for hosts and media work, and fail when they are cut short") {
  for (const auto& [options, cut] :
       {std::pair{"gossip --graph regular:n=60,d=6", "repair_ms=0 --param fanout=2"},
        {"decay --graph grid:5x5 --medium radio --until 400", "phases=1"},
        {"beeping-mis --graph torus:4x4 --medium beep --ids none", "bits=1"}}) {
    CAPTURE(options);
    const std::string run = fmt::format("run --seed 1 --samples 4 --protocol {}", options);
    CHECK(locus_json(run)["valid"] == true);
    CHECK(locus_json(run + " --param " + cut)["valid"] == false);
  }
}

TEST_CASE_METHOD(Bench,
                 "on actors, a machine that cannot keep up slows the clock, and no message") {
  // Each turn takes thrice the delay in real time.
  const json result = locus_json("run --graph complete:4 --engine actors --delay 1ms --trace " +
                                 path("t.jsonl") + protocol(R"(
    def on_start(self):
        self.output = 0
        self.broadcast((self.now, 3))
    def on_message(self, port, message):
        __import__("time").sleep(0.003)
        self.output = max(self.output, self.now - message[0])
        if message[1]: self.send(port, (self.now, message[1] - 1))
)"));
  for (const double longest : result.at("outputs").at(0))
    CHECK(longest == Approx(0.00105).margin(0.0000501));
  CHECK(result["slowdown"] > 10);
  CHECK(result["late_ms"]["max"] <= 0.1);
  CHECK(result["late_ms"]["p50"] > 0);
}

TEST_CASE("SWIM suspects nobody just because the machine is slow") {
  const json result = locus_json(
      "run --seed 1 --graph complete:200 --protocol swim --param period_ms=10 --until 500ms "
      "--delay 1ms "
      "--engine actors");
  CHECK(result["valid"] == true);
  CHECK(result["slowdown"] >= 1);
}

TEST_CASE("Maelstrom's nodes have uplinks, downlinks and processors") {
  const std::string options = fmt::format("-w g-set --node-count 2 --operations 20 {} ", patiently);
  for (const char* queue : {"uplink", "downlink"}) {
    const json result =
        try_node(fmt::format("{} --{} 1bit --queue 1B", options, queue), "spreader.py once");
    CHECK(result["valid"] == false);
    CHECK(result["hosts"]["drops"] > 0);
    CHECK(result["hosts"]["longest_queue"]["at"] == queue);
  }
  CHECK(try_node(options + "--processing 1h", "spreader.py once")["valid"] == false);
  CHECK(try_node(options + "--processing 1us --uplink 1gbit --downlink 1gbit",
                 "spreader.py repeat")["valid"] == true);
}

}  // namespace
}  // namespace locus::test
