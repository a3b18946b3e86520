#include "locus/models/base/text.hpp"

#include <catch2/catch.hpp>

#include "locus/models/base/error.hpp"
#include "locus/models/base/spec.hpp"

using namespace locus;

TEST_CASE("numbers are read whole or not at all") {
  CHECK(to_number("+1.5e3") == 1500);
  CHECK_FALSE(to_number("1.5x"));
  CHECK_FALSE(to_number("nan"));
  CHECK(to_count("1e6") == 1000000U);
  CHECK(to_count("18446744073709551615") == UINT64_MAX);
  CHECK_FALSE(to_count("-1"));
  CHECK_FALSE(to_count("1.000"));
}

TEST_CASE("text for messages is safe and readable") {
  CHECK(in_quotes("a\x1b[2J") == "'a\\x1b[2J'");
  CHECK(counted(1234567, "vertex", "vertices") == "1,234,567 vertices");
  CHECK(suggestion("colouring", {"ising", "coloring"}) == "; did you mean coloring?");
  CHECK(suggestion("xyz", {"ising", "coloring"}).empty());
}

TEST_CASE("a spec names the parameter that is wrong") {
  const Spec spec("Potts: q=3, beta=-0.5");
  CHECK(spec.name() == "potts");
  CHECK(spec.count("q") == 3);
  CHECK(spec.number("beta") == -0.5);
  CHECK(spec.number("field", 0) == 0);
  CHECK_THROWS_WITH(spec.allow({"q"}), Catch::Contains("unknown parameter 'beta'"));
  CHECK_THROWS_WITH(Spec("a:q=1,q=2").allow({"q"}), Catch::Contains("twice"));
  CHECK_THROWS_AS(spec.count("beta"), InputError);
}
