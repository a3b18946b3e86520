#include <catch2/catch.hpp>
#include <filesystem>
#include <thread>

#include "locus/harness/inference/sampling/sampling_clock.hpp"
#include "support/files.hpp"
#include "support/program.hpp"

namespace locus::test {
namespace {

TEST_CASE("the budget ends any sampling, and nothing is written") {
  const ScratchFolder folder;
  const std::string hardcore = " --graph torus:8x8 --model hardcore ";
  const std::string stuck = folder.write("stuck.py", R"(from locus import Vertex
class Stuck(Vertex):
    def step(self, inbox):
        while True: pass
)");
  const std::string command = GENERATE_COPY(
      as<std::string>(), "sample --graph regular:n=1000,d=4 --model matching",
      "sample" + hardcore + "--protocol chromatic --iterations 500000000",
      "sample" + hardcore + "--protocol cftp --samples 1000000 --loss 10%",
      "sample" + hardcore + "--timeout 1h --protocol STUCK",
      "verify --graph path:4 --model hardcore --samples 2000000000",
      "marginals" + hardcore + "--protocol glauber --samples 2000000000 --iterations 1000");
  std::string line = command + " --budget 200ms --out " + folder.path("x.csv");
  if (const std::size_t at = line.find("STUCK"); at != std::string::npos)
    line.replace(at, 5, stuck);
  const Outcome outcome = shell("timeout 60 locus " + line);
  CAPTURE(line, outcome.err);
  CHECK(outcome.status == 3);
  CHECK_THAT(outcome.err, Catch::Contains("--budget ended"));
  CHECK(!std::filesystem::exists(folder.path("x.csv")));
}

TEST_CASE("a budget that is enough changes nothing") {
  const std::string sample =
      "sample --graph path:5 --model hardcore --protocol chromatic --iterations 9 --seed 1";
  const nlohmann::json result = locus_json(sample + " --budget 1h");
  CHECK((result["exit"] == 0 && result["outputs"] == locus_json(sample)["outputs"]));
}

TEST_CASE("long sampling says so once") {
  using namespace std::chrono_literals;
  std::vector<std::string> said;
  const auto listen = [&](std::string_view line) { said.emplace_back(line); };
  const auto work = [](SamplingClock clock, double total) {
    for (int done = 0; done < 3; ++done) {
      clock.progress("samples", done, total);
      std::this_thread::sleep_for(110ms);
    }
  };
  work({no_monitor(), 3600, listen, 1}, 4);
  CHECK(said.empty());
  work({no_monitor(), std::nullopt, listen, 1}, 1e9);
  REQUIRE(said.size() == 1);
  CHECK_THAT(said[0],
             Catch::Contains("1,000,000,000 samples may need about") && Catch::Contains("days"));

  const SamplingClock silent_work(no_monitor(), std::nullopt, listen, 0);
  std::this_thread::sleep_for(1ms);
  CHECK((!silent_work.cancelled() && !silent_work.cancelled()));
  CHECK((said.size() == 2 && said[1].starts_with("still at work")));
}

}  // namespace
}  // namespace locus::test
