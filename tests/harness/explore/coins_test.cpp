#include "harness/faults/workshop.hpp"

#include <bit>
#include <cmath>

namespace locus::test {
namespace {

class Tosses : public Workshop {
 public:
  json search(const std::string& options, std::string_view body,
              std::string_view checker = "") const {
    const std::string file = protocol(body, checker);
    json result =
        locus_json(fmt::format("explore --each-coin {} --protocol {} {} --out {}", options, file,
                               checker.empty() ? "" : "--check " + file, path("f.toml")));
    UNSCOPED_INFO(result);
    return result;
  }
  json toss(const std::string& expression) const {
    return search("--graph path:1",
                  "\n    def step(self, inbox):\n        r = self.random\n        self.output = " +
                      expression + "\n        self.halt()");
  }
  /// By output.
  json chances(const std::string& expression) const {
    json all;
    const json result = toss(expression);
    for (const json& it : result["distribution"]) all[it["outputs"][0].dump()] = it["probability"];
    return all;
  }
};

}  // namespace

TEST_CASE_METHOD(Tosses, "each kind of toss has its exact distribution") {
  CHECK(chances("r.randrange(1, 9, 4) + r.randint(0, 1) * 4") ==
        json{{"1", 0.25}, {"5", 0.5}, {"9", 0.25}});
  CHECK(chances("r.choice([7, 7, 7, 8]) * r.getrandbits(1)") ==
        json{{"0", 0.5}, {"7", 0.375}, {"8", 0.125}});
  CHECK(chances("sum(r.choices([0, 1, 5], [1, 4, 0], k=2))") ==
        json{{"0", 0.04}, {"1", 0.32}, {"2", 0.64}});
  CHECK(chances("isinstance(r.random(), float)") == json{{"1", 1}});
  CHECK(chances("r.choices([0, 1], cum_weights=[3, 4])[0]") == json{{"0", 0.75}, {"1", 0.25}});
  CHECK(chances("r.sample([1, 2], 2, counts=[1, 3])") ==
        json{{"[1,2]", 0.25}, {"[2,1]", 0.25}, {"[2,2]", 0.5}});
  CHECK(chances("(r.shuffle(x := [0, 1, 2, 3]), x)[1]").size() == 24);
  CHECK(chances("((u := r.random()) < 0.5) + (0.2 <= u) + (u > 1)") ==
        json{{"1", 0.7}, {"2", 0.3}});
}

TEST_CASE_METHOD(Tosses, "a toss that cannot be tried in every way gets no verdict") {
  for (const char* expression :
       {"r.random()", "r.random() * 2 < 1", "r.random() < r.random()", "r.gauss(0, 1) > 0",
        "r.getrandbits(64)", "__import__('copy').deepcopy(r)",
        "next(i for i in range(999) if r.getrandbits(1))"}) {
    CAPTURE(expression);
    const json result = toss(expression);
    CHECK(result["exit"] == 3);
    CHECK_THAT(result["error"], Contains("--each-coin cannot try"));
  }
  CHECK(search("--graph path:1", R"(
    def on_start(self):
        try: self.output = self.random.uniform(0, 1) > 2
        except BaseException: pass)")["exit"] == 3);
  CHECK(locus_json("explore --each-coin --graph path:2 --protocol luby-mis")["exit"] == 2);
}

TEST_CASE_METHOD(Tosses, "a rare fall is found, saved and replayed, with its probability") {
  const std::string differ = "def check(graph, outputs): return outputs != [9, 90]";
  const json rounds = search("--graph path:2", R"(
    def __init__(self): self.tens = self.random.randrange(10)
    def step(self, inbox):
        if self.round == 1: self.output = 10 * self.tens + self.random.randrange(10); self.halt())",
                             differ);
  CHECK(rounds["replays"] == true);
  CHECK(rounds["failure_probability"] == 1e-4);
  CHECK(rounds["expected_rounds"] == 1);
  CHECK(rounds["fixed"].empty());
  CHECK_THAT(contents_of(path("f.toml")), Contains("0=0,9") && Contains("1=9,0"));
  CHECK(search("--graph path:2 --faults amnesia", R"(
    def on_start(self): self.broadcast(self.random.randrange(10))
    def on_message(self, port, digit): self.output = 10 * digit + self.random.randrange(10))",
               differ)["replays"] == true);
  CHECK(search("--graph path:1",
               "\n    def on_start(self): assert self.random.randrange(3) < 2 or "
               "self.random.randrange(9)")["replays"] == true);
}

TEST_CASE_METHOD(Tosses, "an endless run of probability 0 is no failure") {
  const std::string decided = "def check(graph, outputs): return all(outputs)";
  const json rounds = search("--graph path:1", R"(
    def step(self, inbox):
        if self.round % 2 == 1 and self.random.random() < 0.25: self.output = 1; self.halt())",
                             decided);
  CHECK(rounds["exhaustive"] == true);
  CHECK(rounds["expected_rounds"] == 7);
  const auto events = [&](const std::string& on_tails) {
    return search("--graph path:2", R"(
    is_stuck = False
    def on_start(self): self.set_timer(0.001)
    def on_timer(self, timer):
        if not self.is_stuck and self.random.getrandbits(1): self.output = 1; return
        self.set_timer(0.001); )" + on_tails,
                  decided);
  };
  CHECK(events("pass")["exhaustive"] == true);
  CHECK(events("self.is_stuck |= self.random.random() < 0.001")["endless"] == true);
}

TEST_CASE_METHOD(Tosses,
                 "Herman's ring of 9 takes 4abc/9 rounds from tokens that are a, b and c apart") {
  const auto rounds = [&](const char* bits) {
    std::string inputs;
    for (const char* bit = bits; *bit != 0; ++bit) inputs += fmt::format("{}\n", *bit);
    return locus_json(
        "explore --graph cycle:9 --orient ring --ids none --each-coin --protocol "
        "examples/searches/herman.py "
        "--check examples/searches/herman.py --inputs " +
        write("bits.txt", inputs))["expected_rounds"];
  };
  CHECK(rounds("010010010") == 12);
  CHECK(rounds("000010101").get<double>() == Approx(4.0 * 1 * 1 * 7 / 9).epsilon(1e-12));
}

TEST_CASE_METHOD(Tosses, "verify gives a sampler the distance that its transition matrix has") {
  // The vertices of path:3 take turns by parity. The biased one counts a chosen vertex twice.
  const std::string sampler = protocol(R"(
    def __init__(self): self.output = self.model.start
    def step(self, inbox):
        if self.round > 0 and self.round % 2 == self.degree % 2:
            weights = self.model.conditional(inbox)
            weights[1] *= float(self.params["bias"])
            self.output, = self.random.choices(self.model.values, weights)
        self.halt() if self.round == self.iterations else self.broadcast(self.output))");
  const double bias = GENERATE(1.0, 2.0);
  const bool from_zeros = GENERATE(true, false);
  constexpr double lambda = 0.5;
  constexpr int iterations = 6;
  const auto weight = [&](unsigned state) { return std::pow(lambda, std::popcount(state)); };
  std::array<double, 8> chances{};
  for (unsigned state = 0; state < 8; ++state)
    chances.at(state) = from_zeros ? (state == 0 ? 1 : 0) : weight(state) / std::pow(1 + lambda, 3);
  for (int round = 1; round <= iterations; ++round) {
    for (const unsigned own : round % 2 == 1 ? std::vector{1U, 4U} : std::vector{2U}) {
      std::array<double, 8> next{};
      for (unsigned state = 0; state < 8; ++state) {
        const double joins =
            (state & (own == 2 ? 5 : 2)) != 0 ? 0 : bias * lambda / (1 + bias * lambda);
        next.at(state | own) += chances.at(state) * joins;
        next.at(state & ~own) += chances.at(state) * (1 - joins);
      }
      chances = next;
    }
  }
  double distance = 0;
  for (unsigned state = 0; state < 8; ++state) {
    const bool is_independent = (state & state >> 1U) == 0;
    distance +=
        std::abs(chances.at(state) -
                 (is_independent ? weight(state) / (1 + 3 * lambda + lambda * lambda) : 0)) /
        2;
  }
  const json result =
      locus_json(fmt::format("verify --each-coin --graph path:3 --model hardcore:lambda={} "
                             "--iterations {} --protocol {} --param bias={} --start {}",
                             lambda, iterations, sampler, bias, from_zeros ? "zeros" : "random"));
  INFO(result);
  CHECK(result["exact_tv"].get<double>() == Approx(distance).margin(1e-13));
  CHECK(result["exit"] == (bias == 1 ? 0 : 1));
}

}  // namespace locus::test
