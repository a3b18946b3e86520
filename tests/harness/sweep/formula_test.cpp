#include "locus/harness/experiments/sweep/formula.hpp"

#include <array>
#include <catch2/catch.hpp>
#include <cmath>
#include <filesystem>

#include "support/files.hpp"
#include "support/program.hpp"

namespace locus::test {
namespace {

Formula formula_of(const std::string& text) {
  return parse_formula({"vertices", "edges", "max_degree", "rounds", "virtual_ms", "param.k",
                        "log_z", "error", "measures.error", "measures.hit rate (%)"},
                       text);
}

double sample_value(const Formula& formula) {
  return formula.value([](std::size_t column) {
    return std::array<double, 10>{16, 32, 4, 128, 8, 3, 5, NAN, 7, 9}.at(column);
  });
}

TEST_CASE("a formula is read as people type it, and its name says how") {
  const auto [text, name, value] = GENERATE(table<std::string, std::string, double>(
      {{"rounds / (n*log2(n))", "rounds / (n · log₂ n)", 2},
       {"rounds / n log n", "rounds / (n · log₂ n)", 2},
       {"rounds/(n·log₂ n)", "rounds / (n · log₂ n)", 2},
       {"rounds/nlogn", "rounds / (n · log₂ n)", 2},
       {"(rounds / n) * lg n", "(rounds / n) · log₂ n", 32},
       {"rounds / n^2", "rounds / n²", 0.5},
       {"n**1.5 + n² - n^(1/2)", "n^1.5 + n² − n^(1 / 2)", 316},
       {"rounds / sqrt(n)", "rounds / √n", 32},
       {"√n log n", "√n · log₂ n", 16},
       {"log^2 n + log(n)^2 + log(n^2)", "(log₂ n)² + (log₂ n)² + log₂(n²)", 40},
       {"log n / log log n", "log₂ n / log₂ log₂ n", 2},
       {"Δ + log* n", "Δ + log* n", 7},
       {"ln(exp(m)) + log10(100)", "ln exp m + log₁₀ 100", 34},
       {"2m - (n-1)", "2 · m − (n − 1)", 49},
       {"-n^2", "−n²", -256},
       {"rounds / m / param.k^2", "rounds / m / param.k²", 4.0 / 9},
       {"Virtual-ms/log_z", "Virtual-ms / log_z", 1.6},
       {"measures.hit rate (%) - error", "measures.hit rate (%) − error", 2}}));
  const Formula formula = formula_of(text);
  CHECK(formula.name == name);
  CHECK(sample_value(formula) == Approx(value));
}

TEST_CASE("a formula has no value where a part of it has none") {
  CHECK(std::isnan(sample_value(
      formula_of(GENERATE("n / log 1", "1 / (n / 0)", "log* sqrt(-n)", "log(n - 16)^0")))));
}

TEST_CASE("a formula with two readings, or none, is refused") {
  const auto [text, words] =
      GENERATE(table<std::string, std::string>({{"rounds / n*log2(n)", "a / (b * c)"},
                                                {"rounds / 2n", "(a / 2) n"},
                                                {"log n^2", "(log n)^2"},
                                                {"sqrt n m", "two ways"},
                                                {"n^1/2", "n^(1/2)"},
                                                {"2^n^2", "two ways"},
                                                {"rounds / (n", "closing bracket"},
                                                {"n)", "stray ')'"},
                                                {"rounds /", "at its end"},
                                                {"n log", "at its end"},
                                                {"n 2", "sign before 2"},
                                                {"runds / n", "did you mean rounds"},
                                                {"rounds / nodes", "no column 'nodes'"},
                                                {"n!", "from '!' on"},
                                                {"", "no column"},
                                                {"1 + 1", "no column"},
                                                {std::string(5000, '(') + 'n', "200 parts"}}));
  CHECK_THROWS_WITH(formula_of(text), Catch::Contains(words));
}

TEST_CASE("a plot divides by a formula, and a mistake in one costs no run") {
  const ScratchFolder folder;
  const auto sweep = [&](const std::string& y) {
    return locus_json("sweep " +
                      folder.write("s.toml",
                                   "graph = ['path:4', 'path:16']\nprotocol = 'flood'\nloss = "
                                   "'50%'\n[[plot]]\nx = 'n'\ny = " +
                                       y) +
                      " --out " + folder.path("s.csv") + " --report " + folder.path("s.html"));
  };
  CHECK(sweep("'m / n * log n'")["exit"] == 2);
  CHECK(!std::filesystem::exists(folder.path("s.csv")));
  REQUIRE(sweep("['m / n log n', 'm / (1 - loss)']")["exit"] == 0);
  using Catch::Contains;
  CHECK_THAT(contents_of(folder.path("s.html")),
             Contains(R"x("label":"m / (n · log₂ n), m / (1 − loss)")x") &&
                 Contains(R"("x":4.0,"y":0.375,)") && Contains(R"("x":16.0,"y":0.234375,)") &&
                 Contains(R"("x":16.0,"y":30.0,)") && Contains("m is edges, n is vertices"));
}

}  // namespace
}  // namespace locus::test
