#include <catch2/catch.hpp>

#include "cases.hpp"
#include "locus/harness/inference/sampling/method.hpp"
#include "transitions.hpp"

using namespace locus;
using namespace locus::test;

namespace {

Instance reference_instance(char name) {
  if (name == 'C') return named_instance("path:3", "coloring:q=4");
  if (name == 'H') return named_instance("cycle:4", "hardcore:lambda=0.5");
  return soft_instance(name == 'F');
}

SamplingPlan from_zeros(const Instance& instance, const std::string& protocol) {
  return plan_sampling(instance,
                       {.protocol = protocol, .iterations = 1, .start = Start{Start::Kind::zeros}});
}

double worst_distance(const Matrix& matrix, const std::vector<double>& law) {
  double worst = 0;
  for (const std::vector<double>& row : matrix) worst = std::max(worst, total_variation(row, law));
  return worst;
}

std::uint32_t promised(const Instance& instance, const std::string& protocol) {
  return *plan_sampling(instance, {.protocol = protocol, .epsilon = 0.01}).iterations;
}

}  // namespace

TEST_CASE("the chains approach their targets as fast as their transition matrices say") {
  struct Row {
    char instance;
    std::string protocol;
    /// After 1, 2, 5 and 10 iterations from all zeros.
    std::array<double, 4> distances;
  };
  const std::string luby = "luby-glauber";
  const std::string eager = "local-metropolis";
  const std::string lazy = "lazy-metropolis:p=0.5";
  const std::vector<Row> rows{{'C', luby, {0.666667, 0.320988, 0.087578, 0.027759}},
                              {'C', eager, {0.812500, 0.589844, 0.271519, 0.152787}},
                              {'C', lazy, {0.729167, 0.517565, 0.200963, 0.087450}},
                              {'H', luby, {0.306878, 0.136782, 0.016040, 0.001104}},
                              {'H', eager, {0.220459, 0.068043, 0.002001, 0.000006}},
                              {'H', lazy, {0.289903, 0.123020, 0.013904, 0.000814}},
                              {'S', luby, {0.402778, 0.199976, 0.043997, 0.012070}},
                              {'S', eager, {0.640551, 0.517247, 0.277227, 0.137189}},
                              {'S', lazy, {0.633137, 0.489892, 0.252689, 0.113675}},
                              {'F', luby, {0.505991, 0.309164, 0.096891, 0.020491}},
                              {'F', eager, {0.860115, 0.826409, 0.734159, 0.622510}},
                              {'F', lazy, {0.757284, 0.642652, 0.443679, 0.262693}}};
  for (const Row& row : rows) {
    const Instance instance = reference_instance(row.instance);
    const SamplingPlan plan = from_zeros(instance, row.protocol);
    const Matrix matrix = transitions(*plan.method->chain);
    const std::vector<double> law = gibbs_law(instance.model);
    const double* distance = row.distances.data();
    for (const std::uint32_t iterations : {1, 2, 5, 10}) {
      CAPTURE(row.instance, row.protocol, iterations);
      CHECK(total_variation(power(matrix, iterations)[0], law) == Approx(*distance).margin(1e-6));
      const SamplingPlan longer = plan.with_iterations(iterations);
      CHECK(sampled_distance(longer, 100'000) == Approx(*distance++).margin(0.008));
      // That was the array form. The vertices, which --congest insists on, must do the same.
      CHECK(samples_of(longer, {.engine = Engine::lockstep, .seed = 1}, 200) ==
            samples_of(longer, {.engine = Engine::lockstep, .seed = 1, .congest = 1000}, 200));
    }
  }
}

TEST_CASE("the wrong chains settle at their known distances") {
  const auto [name, protocol, bias] =
      GENERATE(table<char, std::string, double>({{'C', "hogwild", 0.416667},
                                                 {'H', "hogwild", 0.255102},
                                                 {'S', "hogwild", 0.131492},
                                                 {'F', "hogwild", 0.155155},
                                                 {'H', "local-metropolis:filters=2", 0.239833}}));
  const Instance instance = reference_instance(name);
  const SamplingPlan plan = plan_sampling(instance, {.protocol = protocol, .iterations = 40});
  CHECK(plan.guarantee.kind == Guarantee::Kind::none);
  CHECK(sampled_distance(plan, 20'000) == Approx(bias).margin(0.015));
}

TEST_CASE("every promised number of iterations is enough, from the worst start") {
  std::map<std::string, int> promises;
  int caught_if_hasty = 0;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    const std::array<std::pair<Vertex, Value>, 3> sizes{{{2, 7}, {3, 4}, {3, 3}}};
    const auto [vertices, values] = sizes.at(seed % 3);
    const Instance instance = seed == 0   ? named_instance("path:3", "coloring:q=5")
                              : seed == 1 ? named_instance("star:4", "dominating-set:lambda=9")
                              : seed == 3 ? named_instance("star:4", "hardcore:lambda=0.6")
                                          : random_instance(seed, vertices, values, 0.7);
    const std::vector<double> law = gibbs_law(instance.model);
    for (const char* protocol : {"luby-glauber", "chromatic", "glauber", "local-metropolis",
                                 "lazy-metropolis", "async-metropolis"}) {
      Matrix matrix;
      for (const double epsilon : {0.25, 1e-6}) {
        CAPTURE(seed, protocol, epsilon, instance.description);
        SamplingPlan plan;
        try {
          plan = plan_sampling(instance, {.protocol = protocol, .epsilon = epsilon});
        } catch (const Refusal&) {
          continue;
        }
        if (matrix.empty()) matrix = transitions(*plan.method->chain);
        CHECK(worst_distance(power(matrix, *plan.iterations), law) <= epsilon);
        ++promises[protocol];
        if (law.size() > 27) continue;
        caught_if_hasty += worst_distance(power(matrix, *plan.iterations / 3), law) > epsilon;
      }
    }
  }
  CHECK(promises.size() == 6);
  for (const auto& [protocol, count] : promises) CHECK(count >= 30);
  CHECK(caught_if_hasty > 50);
}

TEST_CASE("the bound for matchings holds from the start with every edge chosen") {
  const Instance instance = named_instance("complete:4", "matching:lambda=0.2");
  const SamplingPlan plan =
      plan_sampling(instance, {.protocol = "luby-glauber",
                               .epsilon = 0.01,
                               .start = Start{Start::Kind::given, State(6, 1)}});
  CHECK(sampled_distance(plan, 20'000) < 0.02);
  CHECK(sampled_distance(plan.with_iterations(3), 1000) > 0.5);
}

TEST_CASE("the bounds give their known numbers of iterations") {
  const Instance hardcore = reference_instance('H');
  CHECK(promised(hardcore, "luby-glauber") == 54);
  const Matrix matrix = transitions(*from_zeros(hardcore, "luby-glauber").method->chain);
  CHECK(worst_distance(power(matrix, 25), gibbs_law(hardcore.model)) <= 0.01);
  CHECK(worst_distance(power(matrix, 24), gibbs_law(hardcore.model)) > 0.01);

  const Instance colorings = named_instance("regular:n=1000,d=10", "coloring:q=36");
  CHECK(promised(colorings, "luby-glauber") == 206);
  CHECK(promised(colorings, "local-metropolis") == 183);
  CHECK(promised(colorings, "lazy-metropolis") == 164);
  CHECK(plan_sampling(colorings, {.protocol = "lazy-metropolis"}).method->chain->activity.value() ==
        Approx(0.33));
  // The second inequality still applies at q = 40, and beats the first one's 310.
  CHECK(promised(named_instance("regular:n=1000,d=10", "coloring:q=40"), "local-metropolis") < 310);
  CHECK_THROWS_AS(
      promised(named_instance("regular:n=1000,d=10", "coloring:q=20"), "lazy-metropolis"), Refusal);
  CHECK(promised(named_instance("regular:n=1000,d=10", "coloring:q=21"), "lazy-metropolis") > 0);
}
