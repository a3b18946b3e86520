#include <catch2/catch.hpp>

#include "support/files.hpp"
#include "support/program.hpp"

namespace locus::test {
namespace {

using Catch::Contains;
using nlohmann::json;

json verify(const std::string& protocol, const std::string& instance) {
  return locus_json("verify --seed 1 --tolerance 0.15 --protocol examples/python/" + protocol +
                    ".py " + instance);
}

TEST_CASE("LubyGlauber in Python passes verify, and a subtly wrong sampler fails it") {
  const std::string instance = "--graph path:2 --model hardcore:lambda=2 --iterations 20";
  const json right = verify("luby_glauber", instance);
  CHECK(right["exit"] == 0);
  CHECK(right["verdict"] == "pass");
  CHECK(right["guarantee"]["kind"] == "none");
  const json wrong = verify("biased_glauber", instance);
  CHECK(wrong["exit"] == 1);
  CHECK(wrong["verdict"] == "fail");
  CHECK(wrong["infeasible"] == 0);
}

TEST_CASE("a sampler's vertex can work out its conditional from every kind of factor") {
  const ScratchFolder folder;
  // It outputs the likeliest value, given that each neighbour holds the parameter.
  const std::string command = "sample --iterations 1 --protocol " + folder.write("mine.py", R"(
from locus import Vertex
class Mine(Vertex):
    def step(self, inbox):
        weights = self.model.conditional([int(self.params["others"])] * self.degree)
        self.output = weights.index(max(weights))
        self.halt()
)") + " --param others=";
  const auto row = [&](const std::string& rest) {
    return locus_json(command + rest)["outputs"][0];
  };
  CHECK(row("2 --graph path:2 --model potts:q=3,beta=1") == json{2, 2});
  CHECK(row("0 --graph cycle:4 --model dominating-set") == json{1, 1, 1, 1});
  CHECK(row("1 --graph cycle:4 --model dominating-set") == json{0, 0, 0, 0});
  CHECK(row("0 --model " + folder.write("m.uai", "MARKOV 2 2 3 1 2 0 1 6 1 2 9 4 5 6\n")) ==
        json{1, 2});
}

TEST_CASE("a sampler can be audited, also where its messages are relayed") {
  const ScratchFolder folder;
  const std::string cheat = folder.write("cheat.py", R"(
from locus import Vertex
taken = []
class First(Vertex):
    def step(self, inbox):
        self.output = not taken
        taken.append(self)
        self.halt()
)");
  for (const char* model : {"independent-set", "matching"}) {
    const std::string command =
        std::string("sample --graph cycle:5 --iterations 5 --audit --model ") + model;
    CHECK(locus_json(command + " --protocol examples/python/luby_glauber.py")["audit"] == "pass");
    json caught = locus_json(command + " --protocol " + cheat);
    CHECK(caught["exit"] == 1);
    CHECK(caught["audit"] == "fail");
  }
}

TEST_CASE("the notebook functions and their example work") {
  // Debian's NumPy belongs to its own Python, which need not be the first on the PATH.
  const std::string python =
      "python=python3; $python -c 'import networkx, numpy' 2>/dev/null || python=/usr/bin/python3\n"
      "LOCUS_PROGRAM=locus PYTHONPATH=python $python -B ";
  const Outcome checks = shell(python + "tests/harness/hosting/notebook_checks.py");
  CAPTURE(checks.err);
  CHECK(checks.status == 0);
  const Outcome example = shell(python + "examples/python/notebook.py");
  CAPTURE(example.err);
  CHECK(example.status == 0);
  CHECK_THAT(example.out, Contains("3-colourings: 120 exact"));
}

}  // namespace
}  // namespace locus::test
