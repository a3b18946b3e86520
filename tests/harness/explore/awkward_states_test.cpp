#include <set>

#include "harness/faults/workshop.hpp"

namespace locus::test {
namespace {

/// The middle of a star hears its three leaves in every order.
json explore_star(const Workshop& shop, const std::string& top, const std::string& start,
                  const std::string& on_message) {
  const std::string code = fmt::format(R"({}
from locus import Vertex
class P(Vertex):
    def on_start(self):
        {}
        if self.degree == 1: self.send(0, 1)
    def on_message(self, port, message):
        {}
)",
                                       top, start, on_message);
  return locus_json("explore --graph star:4 --protocol " + shop.write("p.py", code));
}

json middles_of(const json& result) {
  INFO(result);
  REQUIRE(result["exhaustive"] == true);
  std::set<json> middles;
  for (const json& outputs : result["outcomes"]) middles.insert(outputs[0]);
  return middles;
}

}  // namespace

TEST_CASE_METHOD(Workshop, "a state keeps the identity of what it points at") {
  write("far.py", "ONE, OTHER = object(), object()");
  const auto [top, one, other] = GENERATE(table<std::string, std::string, std::string>(
      {{"import re\nWORD = re.compile('a')\nclass B: pass\nA, C = B(), B()", "A", "C"},
       {"import abc\nclass B(abc.ABC): pass\nA, C = B(), B()", "A", "C"},
       {"import math", "math.inf", "math.pi"},
       {"import enum\nF = enum.Flag('F', 'A B C')", "(F.A | F.B)", "(F.A | F.C)"},
       {"", "__import__('far').ONE", "__import__('far').OTHER"}}));
  CAPTURE(top, one);
  // Only which object it holds tells whether port 0 came first.
  const json result = explore_star(
      *this, top, "self.kept, self.heard = None, 0",
      fmt::format("self.kept = self.kept or ({0} if port == 0 else {1}); self.heard += 1; "
                  "self.output = self.heard == 3 and self.kept is {0}",
                  one, other));
  CHECK(middles_of(result) == json{0, 1});
}

TEST_CASE_METHOD(Workshop, "a set pops as it does in a run") {
  const json result = explore_star(
      *this, "", "self.free, self.output = {0, 1, 2}, []",
      "self.output.append(self.free.pop()); self.free.add(self.output[-1]); self.last = port");
  CHECK(middles_of(result).dump() == "[[0,1,2]]");
}

TEST_CASE_METHOD(Workshop, "a changed global is noticed behind one that cannot be read") {
  const json result = explore_star(*this, "from sys import stderr\nSEEN = []", "pass",
                                   "SEEN.append(port); self.output = SEEN[0]");
  CHECK(result["exit"] == 3);
  CHECK_THAT(result["error"], Contains("global variable"));
}

TEST_CASE_METHOD(Workshop, "a checker's history counts, wherever it keeps it") {
  write("far.py", "ORDER = []");
  const std::string keeper = GENERATE("def order():\n    import far\n    return far.ORDER",
                                      "import functools\n@functools.cache\ndef order(): return []",
                                      "__order = []\ndef order(): return __order");
  const std::string wrong = GENERATE("[0, 1]", "[1, 0]");
  CAPTURE(keeper, wrong);
  const std::string file = protocol(R"(
    def on_start(self): self.broadcast(1)
    def on_message(self, port, message): self.output = 1)");
  const std::string checker = write("c.py", keeper + R"(
def invariant(graph, outputs, now):
    order().extend([v for v in (0, 1) if outputs[v] and v not in order()])
def check(graph, outputs): return order() != )" +
                                                wrong);
  CHECK(locus_json(fmt::format("explore --graph path:2 --protocol {} --check {} --out {}", file,
                               checker, path("f.toml")))["found"] == true);
}

}  // namespace locus::test
