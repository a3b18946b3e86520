#include <catch2/catch.hpp>

#include "locus/harness/hosting/host.hpp"
#include "locus/harness/hosting/payload.hpp"
#include "locus/harness/hosting/python_values.hpp"
#include "support/files.hpp"
#include "support/program.hpp"

namespace locus::test {
namespace {

using Catch::Contains;
using nlohmann::json;

/// Runs a class with this body, which starts on line 3.
json run_class(const std::string& body, const std::string& options) {
  const ScratchFolder folder;
  const std::string head = "import locus, os, sys, time\nclass Mine(locus.Vertex):";
  return locus_json("run --protocol " + folder.write("mine.py", head + body + '\n') + ' ' +
                    options);
}

/// The bytes of marshal.dumps(pack(VALUE), 2) for each of these expressions.
std::vector<std::string> packed_by_python(const std::vector<std::string>& values) {
  const ScratchFolder folder;
  std::string script = "import collections, enum, marshal\nfrom locus.values import pack\n";
  for (const std::string& value : values) {
    script += "print(list(marshal.dumps(pack(" + value + "), 2)), ',')\n";
  }
  const Outcome outcome = shell("PYTHONPATH=python python3 -B " + folder.write("pack.py", script));
  REQUIRE(outcome.err.empty());
  std::vector<std::string> packed;
  for (const std::vector<std::uint8_t> bytes : json::parse('[' + outcome.out + "[]]")) {
    packed.emplace_back(bytes.begin(), bytes.end());
  }
  return packed;
}

TEST_CASE("a Python message has the bits that the exchange gives its JSON") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"None", "null"},
      {"[0, 1, -1, True, False, None]", "[0,1,-1,true,false,null]"},
      {"[2**31 - 1, 2**31, -2**31, -2**31 - 1]", "[2147483647,2147483648,-2147483648,-2147483649]"},
      {"[2**64 - 1, -2**63]", "[18446744073709551615,-9223372036854775808]"},
      {"2**64", R"({"$int":"10000000000000000"})"},
      {"-2**63 - 1", R"({"$int":"-8000000000000001"})"},
      {"0x123456789abcdef0fedcba9876543", R"({"$int":"123456789abcdef0fedcba9876543"})"},
      {"[0.1, -0.0, float('-inf'), -float('nan')]",
       R"([0.1,-0.0,{"$float":"-inf"},{"$float":"nan"}])"},
      {R"(['', 'é😀', b'\x01\xfe'])", R"(["","é😀",{"$bytes":"01fe"}])"},
      {"(1, ((), [2]))", R"({"$tuple":[1,{"$tuple":[{"$tuple":[]},[2]]}]})"},
      {"{8, 1, 2}", R"({"$set":[8,1,2]})"},
      {"{frozenset([3]): 'b', 0: 'a'}", R"({"$dict":[{"$frozenset":[3]},"b",0,"a"]})"},
      {"collections.namedtuple('P', 'x y')(enum.IntEnum('E', 'a b').b, 1)",
       R"({"$record":["P",{"$enum":["E","b"]},1]})"},
      {"enum.Enum('E', {'a': 'word'}, type=str).a", R"({"$enum":["E","a"]})"},
  };
  std::vector<std::string> values;
  values.reserve(cases.size());
  for (const auto& pair : cases) values.push_back(pair.first);
  const std::vector<std::string> packed = packed_by_python(values);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    CAPTURE(cases[i].first);
    marshal::Reader whole(packed.at(i));
    CHECK(python_values::read_message(whole).to_string() ==
          encode_payload(json::parse(cases[i].second)).to_string());
    marshal::Reader cut(std::string_view(packed[i]).substr(0, packed[i].size() - 1));
    CHECK_THROWS_AS(python_values::read_message(cut), HostFailure);
  }
}

TEST_CASE("any bits at all reach Python as a value") {
  Random random = RandomStream{1, 0, 0}.at(0);
  json all = json::array();
  for (int i = 0; i < 3000; ++i) {
    // Most begin with a kind that has a length, and have few ones, so that the length is small.
    Message garbled = Message().put(3, 2).put(random.below(16), 4);
    for (auto left = random.below(200); left > 0; --left) garbled.put_flag(random.chance(0.4));
    marshal::Writer out;
    python_values::write_message(out, garbled);
    all.push_back(std::vector<std::uint8_t>(out.written().begin(), out.written().end()));
  }
  const ScratchFolder folder;
  const Outcome outcome = shell("python3 " + folder.write("load.py", R"(
import io, json, marshal, sys
kinds = set()
for written in json.load(open(sys.argv[1])):
    stream = io.BytesIO(bytes(written))
    try:
        kinds.add(type(marshal.load(stream)))
        assert stream.read() == b""
    except TypeError as error:
        assert "unhashable" in str(error)
print(len(kinds))
)") + ' ' + folder.write("all.json", all.dump()));
  CHECK(outcome.err.empty());
  CHECK(outcome.out == "10\n");
}

TEST_CASE("turns and invariants pass no JSON, and a batch of steps is one request") {
  // From its first turn on, it counts the calls of the JSON decoder, and the requests.
  const std::string counting = R"(
    calls = {"raw_decode": 0, "respond": 0}
    def count(self, frame, event, _):
        if event == "call" and frame.f_code.co_name in self.calls:
            self.calls[frame.f_code.co_name] += 1
    def finish(self):
        self.output = list(self.calls.values())
        self.halt())";
  const std::string rounds = counting + R"(
    def step(self, inbox):
        sys.setprofile(self.count)
        self.broadcast({"round": (self.round, 2**99)})
        if self.round == 20: self.finish())";
  CHECK(run_class(rounds, "--graph cycle:30 --engine lockstep")["outputs"][0][0] == json{0, 20});
  const json events = run_class(counting + R"(
    def on_start(self):
        sys.setprofile(self.count)
        self.set_timer(1, 0)
    def on_timer(self, timer):
        self.set_timer(1, timer + 1) if timer < 19 else self.finish())",
                                "--graph path:1");
  CHECK(events["outputs"][0][0] == json{0, 20});

  const ScratchFolder folder;
  const json judged =
      locus_json("run --graph path:9 --protocol bfs --check " + folder.write("check.py", R"(
import sys
calls = []
def invariant(graph, outputs, now):
    sys.setprofile(lambda frame, event, _: event == "call" and calls.append(frame.f_code.co_name))
def check(graph, outputs):
    return f"{calls.count('invariant')} and {calls.count('raw_decode')}"
)"));
  // The one is that of the request for this check.
  CHECK_THAT(judged["error"], Contains("8 and 1"));
}

TEST_CASE("a vertex that crashes Python in the middle of a batch is named") {
  for (const auto& [deed, cause] : {std::pair{"os._exit(7)", "exited with status 7"},
                                    {"os.kill(os.getpid(), 11)", "killed by signal 11"},
                                    {"os.kill(os.getpid(), 9)", "killed by signal 9"},
                                    {"self.broadcast('\\ud800')", "surrogate"},
                                    {"self.broadcast(eval('[' * 150 + ']' * 150))", "100 deep"}}) {
    const json result = run_class(std::string(R"(
    def step(self, inbox):
        if (self.id, self.round) == (5, 3): )") +
                                      deed,
                                  "--graph path:9 --ids sequential");
    CHECK(result["status"] == "protocol-error");
    CHECK_THAT(result["error"], Contains("vertex 5, round 3") && Contains(cause));
  }
}

TEST_CASE("the timeout is for each step, and not for a batch", "[slow]") {
  const json result = run_class("\n    def step(self, inbox): time.sleep(0.1); self.halt()",
                                "--graph path:30 --engine lockstep --timeout 2s");
  CHECK(result["status"] == "complete");
}

TEST_CASE("a message is copied when it is sent, and may be longer than a pipe holds") {
  const json result = run_class(R"(
    def step(self, inbox):
        if self.round == 1:
            self.output = inbox[0] == (list(range(50000)), "x" * 100000)
            return self.halt()
        numbers = list(range(50000))
        self.broadcast((numbers, "x" * 100000))
        numbers.clear())",
                                "--graph path:2");
  CHECK(result["outputs"] == json::parse("[[1,1]]"));
}

TEST_CASE("an integer of any size can be output and described") {
  const ScratchFolder folder;
  const json result = run_class(R"(
    def step(self, inbox):
        self.kept = 3**10000
        self.output = [self.kept, {self.kept: 1}, len(self.describe())]
        self.halt())",
                                "--graph path:1 --check " + folder.write("check.py", R"(
def check(graph, outputs):
    return int(outputs[0][0]) == 3**10000 and list(outputs[0][1]) == [3**10000]
)"));
  CHECK(result["valid"] == true);
  CHECK(result["outputs"][0][0][0].get<std::string>().size() == 4772);
}

TEST_CASE("a vertex describes its stable storage key by key") {
  const json result = run_class(R"(
    def on_start(self):
        self.term, self.stable["vote"] = 2, 5
        self.output = self.describe())",
                                "--graph path:1");
  CHECK(result["outputs"][0][0] == "term = 2, stable.vote = 5");
}

TEST_CASE("a Python vertex sleeps until a message or its round") {
  const std::string body = R"(
    def step(self, inbox):
        self.output = (self.output or []) + [self.round]
        if self.round == 0:
            return self.sleep(5 if self.is_root else None)
        self.broadcast(1)
        self.halt())";
  for (const char* options : {"--engine lockstep", "--loss 10%"}) {
    CHECK(run_class(body, std::string("--graph path:3 ") + options)["outputs"] ==
          json::parse("[[[0,5],[0,6],[0,7]]]"));
  }
  CHECK_THAT(run_class("\n    def on_start(self): self.sleep()", "--graph path:1")["error"],
             Contains("sleep is for the round style"));
}

}  // namespace
}  // namespace locus::test
