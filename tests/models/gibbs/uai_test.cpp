#include "locus/models/gibbs/uai.hpp"

#include <catch2/catch.hpp>

#include "locus/models/base/error.hpp"

using namespace locus;
using Catch::Contains;

namespace {

Model model_of(const std::string& text) {
  return parse_uai(text, "m.uai").build();
}

double weight(const Model& model, const State& state) {
  return std::exp(model.log_weight(state));
}

}  // namespace

TEST_CASE("the last variable of a scope, as written, changes fastest") {
  const Model model = model_of("MARKOV 2  2 3  1  2 1 0  6  1 2 3 4 5 6");
  CHECK(weight(model, {1, 0}) == Approx(2));
  CHECK(weight(model, {0, 2}) == Approx(5));
}

TEST_CASE("constants, repeated variables and parallel factors multiply in") {
  const Model model = model_of(
      "markov 4  2 2 1 3  4  0  2 0 0  2 0 1  2 1 0  1 7  4 2 9 9 3  4 1 2 3 4  4 10 20 30 40");
  CHECK(model.factor_count() == 1);
  CHECK(weight(model, {0, 1, 0, 2}) == Approx(7 * 2 * 2 * 30));
  CHECK(weight(model, {1, 0, 0, 0}) == Approx(7 * 3 * 3 * 20));
}

TEST_CASE("a table of zeros is a model with Z = 0, not an error") {
  CHECK(model_of("MARKOV 1 2 1 1 0 2 0 0").is_plainly_unsatisfiable());
}

TEST_CASE("line ends and comments mean nothing") {
  for (const std::string end : {"\n", "\r\n", "\r", " # note\n\n"}) {
    const Model model = model_of("BAYES" + end + "1 2" + end + "1 1 0" + end + "2\t.25 7.5E-1");
    CHECK(weight(model, {1}) == Approx(0.75));
  }
}

TEST_CASE("a broken UAI file is refused with its line and cause") {
  const auto [text, cause] = GENERATE(table<std::string, std::string>({
      {"", "ends where MARKOV or BAYES"},
      {"GIBBS 1 2 0", "starts with MARKOV or BAYES"},
      {"MARKOV\n4000000000\n2 2", "m.uai:2: the number of variables is 4000000000, more than"},
      {"MARKOV 1 0 0", "has no values"},
      {"MARKOV 1 2 1 1 1 2 1 1", "names variable 1"},
      {"MARKOV 1 2 1 1 0 3 1 1 1", "has 3 entries, but its scope has 2"},
      {"MARKOV 1 2 1 1 0 2 1.000", "the file ends"},
      {"MARKOV\r1 2 1 1 0\r2\r1 -1", "m.uai:4: the table entry"},
      {"MARKOV 1 2 1 1 0 2 0,5 0,5", "not a number"},
      {"MARKOV 1 2 1 1 0 2 1 1e-999", "not a number"},
      {"MARKOV 1 2 1 1 0 2 1 inf", "not a number"},
      {"MARKOV 1 2 1 1 0 2 1 1 5", "follows the last"},
  }));
  CHECK_THROWS_WITH(model_of(text), Contains(cause));
}

TEST_CASE("evidence is read in both layouts") {
  const std::vector<Observation> two{{3, 1}, {0, 2}};
  CHECK(parse_evidence("2 3 1 0 2", "e") == two);
  CHECK(parse_evidence("1\n2 3 1 0 2", "e") == two);
  CHECK(parse_evidence("1 3 1", "e") == std::vector<Observation>{{3, 1}});
  CHECK(parse_evidence("1\n1 3 1", "e") == std::vector<Observation>{{3, 1}});
  CHECK(parse_evidence("1\n0", "e").empty());
  CHECK(parse_evidence("0 4 4 4", "e").empty());
  CHECK_THROWS_AS(parse_evidence("3 3 1 0 2", "e"), InputError);
  CHECK_THROWS_AS(parse_evidence("2 3 1 0", "e"), InputError);
}

TEST_CASE("evidence must fit the model") {
  const auto apply = [](const std::vector<Observation>& evidence) {
    ModelBuilder builder(2, 2);
    apply_evidence(evidence, "e", builder);
  };
  CHECK_THROWS_WITH(apply({{2, 0}}), Contains("the model has 2 variables"));
  CHECK_THROWS_WITH(apply({{1, 2}}), Contains("values are 0 to 1"));
  CHECK_THROWS_WITH(apply({{1, 0}, {1, 1}}), Contains("two different values"));
}
