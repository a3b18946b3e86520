#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <cmath>

#include "locus/harness/inference/sampling/planner.hpp"
#include "locus/models/gibbs/named_models.hpp"
#include "locus/models/graph/generators.hpp"
#include "support/files.hpp"
#include "support/program.hpp"

using namespace locus;
using namespace locus::test;
using Catch::Contains;

namespace {

/// Binary variables with three random parents each. Some rows sum to 1 + `error`. Each variable
/// from the fourth on is 1 with a probability of about a quarter, unless all its parents are 0.
std::string network_text(Variable size, double error) {
  Random random(1);
  std::string scopes;
  std::string tables;
  for (Variable v = 0; v < size; ++v) {
    const std::uint64_t third = v / 3;
    scopes += v < 3 ? fmt::format("1 {}\n", v)
                    : fmt::format("4 {} {} {} {}\n", random.below(third),
                                  third + random.below(third), 2 * third + random.below(third), v);
    tables += v < 3 ? "2 0.5 0.5\n" : fmt::format("16 {} 0.9", 0.1 + error);
    for (int row = 1; v >= 3 && row < 8; ++row) tables += " 0.75 0.25\n";
  }
  std::string domains;
  for (Variable v = 0; v < size; ++v) domains += "2 ";
  return fmt::format("BAYES\n{0}\n{1}\n{0}\n{2}{3}", size, domains, scopes, tables);
}

/// The model as a UAI file, with every table written out.
std::string uai_text(const Model& model) {
  std::string domains;
  std::string scopes;
  std::string tables;
  const Value q = model.largest_domain();
  for (Variable v = 0; v < model.variable_count(); ++v) domains += fmt::format("{} ", q);
  for (Factor f = 0; f < model.factor_count(); ++f) {
    scopes += fmt::format("2 {} {}\n", model.scope(f)[0], model.scope(f)[1]);
    tables += fmt::format("\n{}", q * q);
    for (Value entry = 0; entry < q * q; ++entry) {
      const Table& table = model.table(f);
      tables += fmt::format(" {}", table.relative(table.pair_entry(entry / q, entry % q)));
    }
  }
  return fmt::format("MARKOV\n{}\n{}\n{}\n{}{}\n", model.variable_count(), domains,
                     model.factor_count(), scopes, tables);
}

}  // namespace

TEST_CASE("ancestral passes verify, by elimination and by rejection, also on rows that are off") {
  const ScratchFolder folder;
  const double error = GENERATE(0.0, 0.015);
  const std::string verify = "verify --seed 1 --tolerance 0.1 --protocol ancestral --model " +
                             folder.write("small.uai", network_text(7, error));
  for (const auto& [options, how] :
       {std::pair("", "parents"), std::pair(" --pin 5=1", "elimination"),
        std::pair(" --pin 6=1 --memory 64B", "rejection")}) {
    CAPTURE(error, options);
    const auto result = locus_json(verify + options);
    REQUIRE(result.value("verdict", result.value("error", "")) == "pass");
    CHECK_THAT(result["guarantee"]["reason"].get<std::string>(), Contains(how));
  }
  // The evidence leaves this one no table with rows.
  CHECK(locus_json("verify --seed 1 --tolerance 0.1 --protocol ancestral --model "
                   "examples/models/garden.uai --pin 2=1")["verdict"] == "pass");
  const std::string skewed = folder.write("skewed.uai", network_text(7, 3));
  CHECK_THAT(locus_json("sample --protocol ancestral --model " + skewed).value("error", ""),
             Contains("sum to 1"));
}

TEST_CASE("a wide Bayesian network is sampled and counted") {
  const ScratchFolder folder;
  const std::string model = " --model " + folder.write("wide.uai", network_text(300, 0));
  const auto drawn = locus_json("sample --pin 3=1" + model);
  CHECK(drawn["protocol"] == "ancestral");
  CHECK(drawn["guarantee"]["kind"] == "exact");

  const double truth = std::log(0.9 / 8 + 0.25 * 7 / 8);
  const auto counted = locus_json("count --pin 3=1" + model);
  CHECK(counted["guarantee"]["kind"] == "exact");
  CHECK(counted["log_z"].get<double>() == Approx(truth).margin(1e-10));

  // Rows that are off by a last digit leave an interval, whose upper end is above the clean value.
  const auto rounded = locus_json("count --seed 1 --pin 3=1 --model " +
                                  folder.write("rounded.uai", network_text(300, 1e-6)));
  CHECK(rounded["exit"] == 0);
  CHECK(rounded["guarantee"]["kind"] == "bounded");
  CHECK(rounded["log_z_low"].get<double>() <= truth + 3e-4);
  CHECK(rounded["log_z_high"].get<double>() > truth);
}

TEST_CASE("marginals of a network are exact where each variable's ancestors fit") {
  const ScratchFolder folder;
  const std::string request =
      "marginals --pin 3=1 --model " + folder.write("medium.uai", network_text(64, 0));
  const auto whole = locus_json(request);
  const auto parts = locus_json(request + " --memory 2MiB");
  CHECK_THAT(whole["guarantee"]["reason"].get<std::string>(), !Contains("ancestors"));
  CHECK_THAT(parts["guarantee"]["reason"].get<std::string>(), Contains("ancestors"));
  for (int v = 0; v < 64; ++v) {
    CHECK(parts["marginals"][v][1].get<double>() == Approx(whole["marginals"][v][1].get<double>()));
  }
}

TEST_CASE("a guarantee does not depend on how the model is written") {
  const ScratchFolder folder;
  const auto outcome = [](const std::string& arguments) {
    const auto result = locus_json("sample --seed 1 --engine lockstep " + arguments);
    REQUIRE(result["exit"] == 0);
    return std::pair(result["protocol"], result["guarantee"]);
  };
  const std::string torus = "--graph torus:12x12 --model ";
  CHECK(outcome(torus + "homomorphism:target=complete:12") == outcome(torus + "coloring:q=12"));
  for (const char* name : {"coloring:q=12", "hardcore"}) {
    const Instance instance = named_instance(generate_graph("torus:12x12"), name);
    CHECK(outcome("--model " + folder.write("same.uai", uai_text(instance.model))) ==
          outcome(torus + name));
  }
  // Nearly complete, and so no colouring.
  std::string edges;
  for (int pair = 2; pair < 24 * 24; ++pair) {
    if (pair / 24 < pair % 24) edges += fmt::format("{} {}\n", pair / 24, pair % 24);
  }
  const auto dense = outcome(torus + "homomorphism:target=" + folder.write("dense.txt", edges));
  CHECK(dense.second["kind"] == "bounded");
}

TEST_CASE("a hub's constraint is not turned into a clique just to choose a sampler") {
  const Instance instance = named_instance(generate_graph("star:3000"), "matching");
  const SamplingOptions options;
  Planner planner(instance, options, no_monitor());
  CHECK(planner.plan({}).protocol == "exact");
  CHECK(!planner.is_placed());
  const auto info = locus_json("info --graph star:3000 --model matching");
  CHECK_THAT(info["protocols"]["jerrum-sinclair"]["guarantee"]["reason"].get<std::string>(),
             Contains("not analysed"));
  CHECK_THAT(
      locus_json("sample --graph star:50000 --model hardcore --protocol cftp").value("error", ""),
      Contains("too seldom"));
}

TEST_CASE("auto does not relay along a long path what elimination draws at once") {
  const auto chosen = [](const char* graph, const SamplingOptions& options) {
    const Instance instance = named_instance(generate_graph(graph), "matching");
    return Planner(instance, options, no_monitor()).plan({}).protocol;
  };
  CHECK(chosen("path:3000", {}) == "exact");
  CHECK(chosen("path:3000", {.distributed_only = true}) == "cftp");
  CHECK(chosen("path:100", {}) != "exact");
}
