#include <catch2/catch.hpp>
#include <string>

#include "locus/protocols/samplers/registry/registry.hpp"
#include "support/program.hpp"

// A seed that somebody has written down must keep its meaning. These results are release 0.1.0's.

using namespace locus;
using namespace locus::test;

TEST_CASE("each sampler gives the samples that it gave in 0.1.0") {
  const auto [protocol, expected, rounds] = GENERATE(table<std::string, std::string, int>({
      {"luby-glauber", "1130233 3003022 0300123", 12},
      {"local-metropolis", "3203233 3000001 3123333", 12},
      {"lazy-metropolis", "0201232 3200111 0313030", 12},
      {"chromatic", "3233233 3113301 3331303", 31},
      {"glauber", "1032333 0013311 1111103", 12},
      {"async-metropolis", "1111101 0330300 2000222", 6},
      {"hogwild", "3233233 3113302 3330303", 12},
      {"local-metropolis:filters=2", "3233333 3000001 3123333", 12},
      {"local-metropolis:coins=2", "3303330 3210001 3100333", 12},
      {"cftp", "0000101 0010000 1010000", 72},
      {"partial-rejection", "0000001 0100100 0000000", 43},
      {"exact", "0010001 0000000 1000010", 0},
  }));
  CAPTURE(protocol);
  const auto result =
      locus_json("sample --graph cycle:7 --seed 5 --samples 3 --protocol " + protocol +
                 (parse_sampler(protocol).is_chain() ? " --model potts:q=4,beta=0.2 --iterations 12"
                                                     : " --model hardcore:lambda=0.7"));
  std::string samples;
  for (const auto& sample : result.at("outputs")) {
    if (!samples.empty()) samples += ' ';
    for (const auto& value : sample) samples += value.dump();
  }
  CHECK(samples == expected);
  CHECK(result["rounds"] == rounds);
}

TEST_CASE("each estimator gives the count that it gave in 0.1.0") {
  const auto [method, log_z, scans] = GENERATE(table<std::string, double, int>({
      {"sandwich", 3.8475506384076716, 2816},
      {"svv", 3.860873798039819, 4544},
      {"fixed", 3.8614975233161273, 4224},
      {"jvv", 3.8636956543948777, 37824},
  }));
  CAPTURE(method);
  const auto result =
      locus_json("count --graph cycle:5 --model ising:beta=0.4 --seed 5 --method " + method);
  CHECK(result["log_z"].get<double>() == Approx(log_z).epsilon(1e-12));
  CHECK(result["sweeps"] == scans);
}
