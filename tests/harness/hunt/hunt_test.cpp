#include <catch2/catch.hpp>

#include "locus/protocols/classic/catalog.hpp"
#include "support/files.hpp"
#include "support/program.hpp"

namespace locus::test {
namespace {

std::string self_checking(const std::string& example) {
  const std::string path = std::filesystem::absolute("examples/python/" + example + ".py");
  return " --protocol " + path + " --check " + path;
}

/// Hunts, and holds the saved scenario to the same failure under `locus run`.
nlohmann::json hunt_and_replay(const std::string& options) {
  const ScratchFolder folder;
  nlohmann::json found = locus_json("hunt " + options + " --out " + folder.path("found.toml"));
  INFO(found);
  REQUIRE(found["exit"] == 1);
  CHECK(found["replays"] == true);
  const nlohmann::json replayed = locus_json(found["replay"].get<std::string>().substr(6));
  CHECK(replayed["error"] == found["failure"]["reason"]);
  CHECK(replayed["network"] == found["network"]);
  return found;
}

}  // namespace

TEST_CASE("a protocol that assumes ordered delivery is caught, unless links keep the order") {
  const std::string options = "--graph path:3 --seed 1" + self_checking("assumes_order");
  const auto found = hunt_and_replay(options);
  CHECK(found["failure"]["kind"] == "invalid");
  CHECK(found["failure"]["faults"] <= 1);
  CHECK(locus_json("hunt --links fifo --tries 100 " + options)["found"] == false);
}

TEST_CASE("a protocol that assumes no loss is caught with at most three faults") {
  const std::string options =
      GENERATE("--graph cycle:6 --seed 1", "--graph torus:4x4 --seed 2",
               "--graph cycle:8 --seed 3 --faults loss", "--graph cycle:8 --seed 4 --loss 60%");
  const auto found = hunt_and_replay(options + " --links raw" + self_checking("assumes_no_loss"));
  CHECK(found["failure"]["faults"] >= 1);
  CHECK(found["failure"]["faults"] <= 3);
  CHECK(found["network"]["loss"] == 0);
}

TEST_CASE("a protocol that sends again survives raw links") {
  CHECK(locus_json("hunt --graph cycle:6 --protocol examples/python/stubborn_flood.py "
                   "--check flood --links raw --tries 150 --seed 1")["exit"] == 0);
}

TEST_CASE("no built-in is caught") {
  for (const Classic& classic : classics()) {
    const std::string name(classic.name());
    const auto result = locus_json(
        "hunt --tries 150 --seed 1 --protocol " + (name == "gather" ? "gather:radius=2" : name) +
        (name == "cole-vishkin" ? " --graph cycle:7" : " --graph petersen") +
        (name == "mst" ? " --weight random" : ""));
    INFO(result);
    CHECK(result["exit"] == 0);
    CHECK(result["tries"] == 150);
  }
}

TEST_CASE("a blocked run is a failure, and the threads do not change it") {
  const std::string options = "--graph grid:3x3 --protocol luby-mis --links raw --seed 5";
  const auto found = hunt_and_replay(options + " --threads 1");
  CHECK(found["failure"]["kind"] == "blocked");
  CHECK(found["failure"]["faults"] == 1);
  const auto again = hunt_and_replay(options + " --threads 3");
  CHECK(again["tries"] == found["tries"]);
  CHECK(again["network"] == found["network"]);
}

TEST_CASE("a failure never replaces an earlier one unasked") {
  const ScratchFolder folder;
  folder.write("failure.toml", "mine");
  const std::string hunt = "locus hunt --graph path:2 --protocol echo --links raw --seed 1";
  CHECK(shell("cd " + folder.path() + " && " + hunt).status == 1);
  CHECK(contents_of(folder.path("failure.toml")) == "mine");
  CHECK_THAT(contents_of(folder.path("failure-2.toml")), Catch::Contains("[[fault]]"));
  CHECK_THAT(shell(hunt + " --faults fire").err, Catch::Contains("--faults"));
  CHECK(shell(hunt + " --budget 1ns").status == 3);
}

}  // namespace locus::test
