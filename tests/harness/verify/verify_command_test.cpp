#include <catch2/catch.hpp>

#include "support/program.hpp"

using namespace locus::test;
using Catch::Contains;

namespace {

nlohmann::json verify(const std::string& arguments) {
  return locus_json("verify --seed 1 " + arguments);
}

const std::string square = "--graph cycle:4 --model coloring:q=9 ";
const std::string hardcore = "--graph cycle:4 --model hardcore:lambda=0.5 ";

}  // namespace

TEST_CASE("both samplers pass on the colourings of a square, and hogwild fails") {
  for (const std::string protocol : {"luby-glauber", "local-metropolis"}) {
    const auto result = verify(square + "--protocol " + protocol);
    CHECK((result["exit"] == 0 && result["verdict"] == "pass"));
    CHECK((result["states"] == 4104 && result["test"] == "joint"));
    CHECK(result["detectable_tv"] <= 0.05);
    CHECK(result["total_variation"].get<double>() ==
          Approx(result["noise_floor"].get<double>()).epsilon(0.05));
  }
  const auto wrong = verify(square + "--protocol hogwild --iterations 50");
  CHECK((wrong["exit"] == 1 && wrong["verdict"] == "fail" && wrong["infeasible"] > 0));
}

TEST_CASE("a bias fails although every sample is feasible") {
  const auto result = verify(hardcore + "--protocol luby-glauber --start zeros --iterations 2");
  CHECK((result["exit"] == 1 && result["verdict"] == "fail" && result["infeasible"] == 0));
}

TEST_CASE("too few samples are inconclusive, and the number that it asks for is enough") {
  const auto few = verify(hardcore + "--samples 100");
  CHECK((few["exit"] == 3 && few["verdict"] == "inconclusive" && few["detectable_tv"] > 0.05));
  CHECK(verify(hardcore + "--samples " + few["samples_needed"].dump())["verdict"] == "pass");
  CHECK(verify(hardcore + "--tolerance 1e-7")["exit"] == 3);
}

TEST_CASE("a large instance gets the marginal test, which says that it is weaker") {
  const std::string grid = "--graph grid:6x6 --model ising:beta=0.2 --protocol luby-glauber ";
  const Outcome outcome = shell("locus verify --seed 1 --tolerance 0.1 " + grid);
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.out, Contains("96 marginals") && Contains("weaker check") && Contains("━"));
  CHECK(verify(grid + "--iterations 2")["verdict"] == "fail");
  CHECK(verify(grid + "--memory 1KiB")["exit"] == 3);
}

TEST_CASE("the curve follows the true total variation, below the bound") {
  const auto result = verify(hardcore + "--curve --start zeros --samples 20000");
  const auto& curve = result["curve"];
  CHECK(result["verdict"] == "pass");
  CHECK(curve.back()["iterations"] == result["iterations"]);
  // From the chain's transition matrix.
  CHECK(curve[0]["total_variation"].get<double>() == Approx(0.306878).margin(0.015));
  CHECK(curve[1]["total_variation"].get<double>() == Approx(0.136782).margin(0.015));
  for (const auto& point : curve) {
    CHECK(point["total_variation"].get<double>() < point["bound"].get<double>() + 0.02);
  }
  CHECK(curve.back()["bound"] <= 1e-6);
  CHECK(verify(hardcore + "--curve --protocol exact")["exit"] == 2);
}

TEST_CASE("the verdict is the same over a lossy network") {
  const std::string run = hardcore + "--protocol luby-glauber --iterations 20 --tolerance 0.3 ";
  const auto lossy = verify(run + "--loss 10%");
  CHECK((lossy["verdict"] == "pass" && lossy["messages"]["dropped"] > 0));
  CHECK(lossy["frequencies"] == verify(run + "--engine lockstep")["frequencies"]);
}

TEST_CASE("a user's sampler is judged like any other") {
  const std::string run =
      "--graph path:3 --model hardcore:lambda=0.3 --iterations 10 --tolerance 0.2 --protocol ";
  CHECK(verify(run + "examples/python/luby_glauber.py")["verdict"] == "pass");
  const auto biased = verify(run + "examples/python/biased_glauber.py");
  CHECK((biased["verdict"] == "fail" && biased["infeasible"] == 0));
}
