#include "locus/harness/inference/sampling/advice.hpp"

#include <catch2/catch.hpp>

#include "cases.hpp"
#include "support/program.hpp"

using namespace locus;
using namespace locus::test;
using Catch::Contains;

TEST_CASE("the model that a refusal offers has a bound") {
  const std::string graph = GENERATE("cycle:9", "torus:5x5", "star:12", "complete:9");
  const std::string model =
      GENERATE("coloring:q=3", "hardcore:lambda=9", "vertex-cover:lambda=0.1", "dominating-set",
               "matching:lambda=9", "ising:beta=-2", "potts:q=5,beta=3");
  const std::string nearest = nearest_proved_model(named_instance(graph, model));
  CAPTURE(graph, model, nearest);
  const Instance instance = named_instance(graph, nearest);
  CHECK(plan_sampling(instance, {.protocol = "chromatic"}).guarantee.kind ==
        Guarantee::Kind::bounded);
}

TEST_CASE("a refusal names what works") {
  const Outcome outcome = shell("locus sample --graph regular:n=400,d=4 --model coloring:q=5");
  CHECK(outcome.status == 3);
  CHECK_THAT(outcome.err, Contains("--model coloring:q=9") && !Contains("random-cluster"));
  CHECK_THAT(shell("locus sample --graph torus:4x4 --model ising:beta=3 --delay 1ms").err,
             Contains("--protocol swendsen-wang"));
}
