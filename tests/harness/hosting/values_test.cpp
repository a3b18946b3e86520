#include <catch2/catch.hpp>

#include "support/files.hpp"
#include "support/program.hpp"

namespace locus::test {
namespace {

using Catch::Contains;
using nlohmann::json;

constexpr const char* classes = R"(
import collections, dataclasses, enum, http, locus, typing
class Kind(enum.Enum):
    ASK = enum.auto()
    ACK = (1, 2)
class Level(enum.IntEnum):
    LOW = 1
class Right(enum.Flag):
    READ = 1
    WRITE = 2
class Vote(typing.NamedTuple):
    term: int
    kind: Kind
@dataclasses.dataclass(frozen=True)
class Ballot:
    number: float
    votes: object = ()
@dataclasses.dataclass(slots=True)
class Ping:
    pass
def made_inside():
    return collections.namedtuple("Pair", "a b")(1, [2])
def samples():
    vote = Vote(3, Kind.ACK)
    return [vote, Kind.ASK, Level.LOW, Right.READ | Right.WRITE, Right(0), Ping(), http.HTTPStatus.OK,
            Ballot(float("inf"), frozenset({vote})), {vote: [Level.LOW, b"x", {2: ()}]}, made_inside()]
)";

struct Folder : ScratchFolder {
  Folder() { write("kinds.py", classes); }
  std::string code(const std::string& name, const std::string& text) const {
    return write(name, "from kinds import *\n" + text + '\n') + ' ';
  }
  json in(const std::string& command) const {
    return json::parse(shell("cd " + path() + "; locus " + command + " --json").out);
  }
};

TEST_CASE("named tuples, dataclasses and enums arrive as they were sent") {
  const Folder folder;
  folder.code("rounds.py", R"(
class Rounds(locus.Vertex):
    output = 0
    def step(self, inbox):
        if self.round > 0:
            assert [repr(it) for it in inbox] == [repr(samples()[self.round - 1])] * self.degree
            self.output += 1
        self.broadcast(samples()[self.round]) if self.round < len(samples()) else self.halt())");
  folder.code("events.py", R"(
class Events(locus.Vertex):
    def on_start(self):
        self.output = 0
        self.set_timer(1, Vote(1, Kind.ASK))
        self.set_timer(1, (1, Kind.ASK))
        if self.is_root: self.broadcast(samples())
    def on_message(self, port, message):
        assert repr(message) == repr(samples()) and message[1] is Kind.ASK
        self.cancel_timer(Vote(1, Kind.ASK))
        self.output += 1
    def on_timer(self, timer):
        self.output += 10 if isinstance(timer, Vote) else 100)");
  for (const std::string options : {"", "--loss 10% --threads 2", "--engine actors", "--audit"}) {
    CAPTURE(options);
    CHECK(folder.in("run --graph cycle:3 --protocol rounds.py " + options)["outputs"][0] ==
          json({10, 10, 10}));
  }
  CHECK(folder.in("run --graph path:2 --protocol events.py")["outputs"][0] == json({110, 101}));
  CHECK(folder.in("explore --graph path:2 --protocol events.py")["exhaustive"] == true);
}

TEST_CASE("a story names the classes, and a traitor keeps them") {
  const Folder folder;
  folder.code("trusting.py", R"(
class Trusting(locus.Vertex):
    def on_start(self): self.broadcast(Vote(1000, Kind.ACK))
    def on_message(self, port, message): self.output = message.term)");
  folder.code("right.py", R"(
def check(graph, outputs):
    return all(outputs[v] in (None, 1000) for v in graph.correct))");
  const std::string search =
      " --graph path:2 --protocol trusting.py --check right.py --seed 1 --faults byzantine";
  const json hunted = folder.in("hunt" + search);
  CHECK_THAT(hunted["failure"]["reason"], Contains("check returned False"));
  CHECK_THAT(hunted["story"].dump(), Contains("Vote("));
  const json explored = folder.in("explore" + search +
                                  R"( --lies '{"$record":["Vote",7,{"$enum":["Kind","ASK"]}]}')");
  CHECK_THAT(explored["story"].dump(), Contains("Vote(7,Kind.ASK)"));
}

TEST_CASE("what could not arrive as it was sent is refused") {
  const Folder folder;
  const auto error = [&](const std::string& message) {
    folder.code("mine.py", R"(
@dataclasses.dataclass
class Secret:
    def __post_init__(self): self.hidden = 1
class Mine(locus.Vertex):
    def on_start(self): self.broadcast()" +
                               message + ")");
    return folder.in("run --graph path:2 --protocol mine.py").value("error", "");
  };
  CHECK_THAT(error("Secret()"), Contains("Secret.hidden would be lost"));
  CHECK_THAT(error("collections.namedtuple('Vote', 'x')(1)"),
             Contains("two classes are called Vote"));
}

TEST_CASE("a checker sees the keys and the classes that an output has") {
  const Folder folder;
  folder.code("mine.py", R"(
class Mine(locus.Vertex):
    def __init__(self): self.output = {0: None}
    def step(self, inbox):
        self.output = {1: "a", "1": {(2, 3): (4,), None: {5}}, 2**70: Ballot(0.5, (Vote(1, Kind.ASK),))}
        if self.round == 0: self.output = {7: 7}
        if self.round == 2: self.halt())");
  const std::string functions = R"(
def invariant(graph, outputs, now):
    assert outputs[1] == ({7: 7} if now == 0 else expected), outputs[1]
def check(graph, outputs):
    assert outputs == [expected] * 2, outputs
expected = {1: "a", "1": {(2, 3): [4], None: [5]}, 2**70: )";
  folder.code("knowing.py", functions + "Ballot(0.5, (Vote(1, Kind.ASK),))}");
  folder.write("stranger.py", functions + R"({"number": 0.5, "votes": [[1, "ASK"]]}})");
  for (const std::string checker : {"knowing.py", "stranger.py"}) {
    const std::string options = " --graph path:2 --protocol mine.py --check " + checker;
    const json result = folder.in("run" + options);
    CAPTURE(result);
    CHECK(result["valid"] == true);
    CHECK(result["outputs"][0][0].size() == 3);
    CHECK(result["outputs"][0][0]["1"] == "a");
    CHECK(folder.in("explore" + options)["exhaustive"] == true);
    folder.write("old.toml", "version = 2");
    CHECK(folder.in("run --scenario old.toml" + options)["valid"] == true);
  }
}

TEST_CASE("what --out writes, --inputs reads back unchanged") {
  const Folder folder;
  const json all = {"-x", "'-x", "0", "1", " pad ", "#3", "=1,2", "-5", "'", "a\"b", "% c"};
  folder.write("all.json", all.dump());
  folder.code("write.py", R"(
import json
class Write(locus.Vertex):
    def on_start(self): self.output = json.load(open("all.json"))[self.id + int(self.params["from"])])");
  folder.code("echo.py",
              "class Echo(locus.Vertex):\n    def on_start(self): self.output = self.input");
  for (const int size : {1, 2, 3}) {
    for (int first = 0; first + size <= std::ssize(all); first += size == 3 ? 4 : 1) {
      const std::string run = "run --ids sequential --graph path:" + std::to_string(size);
      folder.in(run + " --protocol write.py --out out.csv --param from=" + std::to_string(first));
      CAPTURE(contents_of(folder.path("out.csv")));
      CHECK(folder.in(run + " --protocol echo.py --inputs out.csv")["outputs"][0] ==
            json(all.begin() + first, all.begin() + first + size));
    }
  }
}

TEST_CASE("a saved failure keeps names that differ only in their blanks") {
  const Folder folder;
  folder.write("pad.json", R"({"nodes": [{"id": " pad "}, {"id": "-b"}, {"id": "pad"}], "edges": [
      {"source": " pad ", "target": "-b"}, {"source": "-b", "target": "pad"},
      {"source": " pad ", "target": "pad"}]})");
  const std::string command = GENERATE("hunt", "explore");
  const json found = folder.in(command +
                               " --graph pad.json --protocol floodset --param rounds=1 "
                               "--faults stop --each-input 0,1 --seed 1 --out saved.toml");
  REQUIRE(found["found"] == true);
  CHECK(folder.in("run --scenario saved.toml")["status"] == "violated");
}

TEST_CASE("a user's measure stands beside a built-in's of the same name") {
  const Folder folder;
  folder.write("mine.py", "def measure(graph, outputs, now):\n    return {'error': 42}\n");
  const std::string run = "run --graph complete:4 --protocol push-sum --until 5 --seed 1";
  json expected = folder.in(run)["measures"];
  REQUIRE(expected.contains("error"));
  expected["check.error"] = 42;
  CHECK(folder.in(run + " --check mine.py")["measures"] == expected);
}

}  // namespace
}  // namespace locus::test
