#include <fmt/core.h>
#include <algorithm>
#include <array>
#include <catch2/catch.hpp>
#include <string>
#include <vector>

#include "locus/models/base/random.hpp"
#include "support/files.hpp"
#include "support/program.hpp"

// DIMACS CNF.

using namespace locus;
using namespace locus::test;
using Catch::Contains;

namespace {

nlohmann::json on_formula(const std::string& command, const std::string& text) {
  const ScratchFolder folder;
  return locus_json(command + " --model " + folder.write("formula.txt", text));
}

}  // namespace

TEST_CASE("a formula's count is that of its truth table") {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    Random random(seed);
    std::string text = "p cnf 8 9\n";
    std::vector<bool> is_solution(256, true);
    for (int clause = 0; clause < 9; ++clause) {
      std::array<unsigned, 2> signs{};
      for (auto left = 1 + random.below(5); left > 0; --left) {
        const auto v = random.below(7);
        const auto sign = random.below(2);
        signs[sign] |= 1U << v;
        text += fmt::format("{}{} ", sign == 0 ? "-" : "", v + 1);
      }
      text += "0\n";
      for (unsigned x = 0; x < 256; ++x) {
        if (((~x & signs[0]) | (x & signs[1])) == 0) is_solution[x] = false;
      }
    }
    CAPTURE(text);
    CHECK(on_formula("count", text)["count"] ==
          std::to_string(std::ranges::count(is_solution, true)));
  }
}

TEST_CASE("a formula is read as people write it") {
  const std::string text =
      GENERATE("p cnf 4 2\n1 -2 0\n2 3 0\n", "c hello\r\np  cnf\t4 2\r\n1 -2 0 2\r\n3 0",
               "c\np cnf 4 2\n +1 -2 0\nc ind is a word\n2 3 0\n%\n0\n", "p cnf 4 2\n1 -2 0\n2 3\n",
               "c t mc\np cnf 4 2\nc ind 1 2 0\nc ind 3 4 0\n1 -2 0\n2 3 0\n");
  CAPTURE(text);
  CHECK(on_formula("count", text)["count"] == "8");
  CHECK(on_formula("count --pin 1=0", text)["count"] == "2");
}

TEST_CASE("a formula that asks for something else is refused by name") {
  const auto [text, status, cause] = GENERATE(table<std::string, int, std::string>({
      {"p cnf 3 1\nc ind 1 2 0\n1 3 0\n", 3, "projected"},
      {"p cnf 3 1\nc p show 0\n1 3 0\n", 3, "projected"},
      {"p cnf 3 1\nc p weight 1 0.3 0\n1 3 0\n", 3, "weighted"},
      {"p cnf 3 1\nw 1 0.3\n1 3 0\n", 3, "weighted"},
      {"p cnf 3 1\nc w 1 0.3\n1 3 0\n", 3, "weighted"},
      {"p cnf 3 1\n1 3 0\nc MUST MULTIPLY BY 2**3\n", 3, "weighted"},
      {"p cnf 3 1\ncr 1 2 0\n1 3 0\n", 3, "projected"},
      {"p cnf 3 1\nc ind: 1 2 0\n1 3 0\n", 3, "projected"},
      {"p cnf 3 2\n1 3 0\n%\n0\n", 2, "announces 2 clauses"},
      {"p wcnf 3 1 9\n9 1 3 0\n", 3, "weighted"},
      {"p cnf 3 1\ne 1 0\n1 3 0\n", 3, "quantified"},
      {"p cnf 3 1\nx1 3 0\n", 3, "XOR"},
      {"p cnf 21 1\n-1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 0\n", 3, "limit is 20"},
      {"p cnf 3 2\n1 3 0\n", 2, "announces 2 clauses"},
      {"p cnf 3 2\n1 3 0\n-1 2", 2, ":3: the file ends within a clause"},
      {"p cnf 3 2\n1 3 0\n-1 ", 2, ":3: the file ends within a clause"},
      {"p cnf 3 1\n1 -4 0\n", 2, ":2: the literal -4"},
      {"p edge 3 1\ne 1 2\n", 2, "--graph"},
  }));
  const auto result = on_formula("count", text);
  CHECK(result["exit"] == status);
  CHECK_THAT(result.value("error", ""), Contains(cause));
}

TEST_CASE("a formula's solutions are sampled evenly, free variables included") {
  const auto result = on_formula("verify --seed 1", "p cnf 5 2\n1 -2 3 0\n-1 -3 4 0\n");
  CHECK((result["verdict"] == "pass" && result["states"] == 24));
  CHECK(on_formula("count", "p cnf 2 1\n0\n")["count"] == "0");
}
