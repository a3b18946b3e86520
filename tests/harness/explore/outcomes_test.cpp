#include <catch2/catch.hpp>
#include <set>

#include "support/files.hpp"
#include "support/program.hpp"

namespace locus::test {
namespace {

using OutcomeSet = std::set<nlohmann::json>;

const std::string tiny_folder = "tests/harness/explore/";

OutcomeSet explored(const std::string& options, bool merges) {
  const auto result =
      locus_json("explore --seed 1 " + options + (merges ? "" : " --param opaque=1"));
  INFO(result);
  REQUIRE(result["exhaustive"] == true);
  REQUIRE(result["outcome_count"] == result["outcomes"].size());
  CHECK(result["merged"] == merges);
  return result["outcomes"].get<OutcomeSet>();
}

/// tests/harness/soundness holds a search that merges nothing to the engine. This also has some of
/// the outcomes brought about by `locus run`, from the files that the search saves.
void compare_with_unmerged(const std::string& file, const std::string& given) {
  const std::string options = "--protocol " + tiny_folder + file + ' ' + given;
  INFO(options);
  const OutcomeSet expected = explored(options, false);
  CHECK(explored(options, true) == expected);

  const ScratchFolder folder;
  const nlohmann::json target = *std::next(expected.begin(), std::ssize(expected) / 3);
  const auto found =
      locus_json("explore --seed 1 " + options + " --check " + tiny_folder + file +
                 " --param 'target=" + target.dump() + "' --out " + folder.path("found.toml"));
  INFO(found);
  CHECK(found["found"] == true);
  CHECK(found["replays"] == true);
}

}  // namespace

TEST_CASE("in rounds, merging states loses no outcome", "[slow]") {
  compare_with_unmerged(
      "tiny_rounds.py",
      GENERATE("--graph complete:3 --each-input 0,1,2",
               "--graph complete:3 --faults stop --max-faulty 2",
               "--graph complete:3 --faults omit",
               "--graph path:2 --faults churn,stop --max-faulty 2",
               "--graph complete:3 --lies 0,1 --each-input 0,1",
               "--graph path:2 --faults amnesia,corrupt-state --max-strikes 2",
               "--graph path:3 --faults stop,omit,byzantine --lies 3 --max-faulty 2"));
}

TEST_CASE("with events, merging states loses no outcome", "[slow]") {
  compare_with_unmerged(
      "tiny_events.py",
      GENERATE("--graph path:3", "--graph path:2 --links fifo --each-input 0,1",
               "--graph path:2 --faults churn", "--graph path:2 --faults stop,slow",
               "--graph path:2 --faults stop,omit --links fifo",
               "--graph path:2 --lies 0,6 --extra-lies 1", "--graph path:2 --lies 6 --links fifo",
               "--graph path:2 --faults loss --links raw",
               "--graph path:2 --faults duplicate --links raw",
               "--graph path:2 --faults crash,amnesia,corrupt-state",
               "--graph path:2 --faults crash --links raw"));
}

TEST_CASE("the comparison of outcomes notices a search that leaves out orders") {
  const std::string options = "--graph path:2 --protocol " + tiny_folder + "tiny_events.py";
  CHECK(explored(options + " --links fifo", true) != explored(options, false));
}

}  // namespace locus::test
