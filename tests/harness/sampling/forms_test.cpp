#include <catch2/catch.hpp>

#include "cases.hpp"
#include "locus/harness/inference/sampling/method.hpp"
#include "locus/models/gibbs/model_builder.hpp"
#include "locus/protocols/samplers/arrays/kernels.hpp"
#include "locus/protocols/samplers/core/chain_descriptor.hpp"

using namespace locus;
using namespace locus::test;
using namespace std::chrono_literals;

namespace {

const std::vector<std::string> round_chains{"luby-glauber", "local-metropolis", "lazy-metropolis",
                                            "chromatic",    "glauber",          "hogwild"};

/// Nothing if the sampler does not take the instance.
std::optional<SamplingPlan> short_plan(const Instance& instance, const std::string& protocol) {
  SamplingOptions options{.protocol = protocol};
  if (parse_sampler(protocol).is_chain()) options.iterations = 7;
  try {
    return plan_sampling(instance, options);
  } catch (const Refusal&) {
    return std::nullopt;
  }
}

Execution faulty(Engine engine, SynchronizerKind synchronizer, std::uint64_t seed) {
  Execution execution{.engine = engine, .seed = seed, .network_seed = seed, .threads = 2};
  execution.network.link = {.delay = 20us, .jitter = 15us};
  if (engine == Engine::actors) return execution;
  execution.network.link.loss = 0.2;
  execution.network.link.duplicate = execution.network.link.corrupt = 0.1;
  execution.network.synchronizer = synchronizer;
  execution.network.faults.push_back(faults::Crash{1, When::at(50us, 300us)});
  return execution;
}

auto protocol_cost(const RunCost& cost) {
  return std::tuple(cost.rounds, cost.traffic.protocol_messages, cost.traffic.protocol_bits,
                    cost.traffic.largest_message);
}

/// A path of 21 with soft edges, whose vertex `changed` strongly prefers the value 1.
Instance path_with_field(Variable changed) {
  ModelBuilder builder(21, 2);
  for (Variable v = 0; v < 20; ++v) builder.add_weights({v, v + 1}, {4, 1, 2, 3});
  builder.add_weights({changed}, {1, 50});
  return instance_of(std::move(builder).build());
}

}  // namespace

TEST_CASE("every sampler gives the same samples at the same cost on every engine") {
  std::vector<std::string> protocols = round_chains;
  protocols.insert(protocols.end(), {"cftp", "partial-rejection", "jvv", "async-metropolis"});
  const std::array larger_scopes{"matching:lambda=0.3", "dominating-set:lambda=3"};
  std::map<std::string, int> cases;
  int with_isolated_vertices = 0;
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    const Instance instance = seed < 4 ? named_instance(fmt::format("gnp:n=6,p=0.4,seed={}", seed),
                                                        larger_scopes[seed % 2])
                                       : random_instance(seed, 7, 9, 0.6);
    with_isolated_vertices += instance.graph.degree(0) == 0 ? 1 : 0;
    for (const std::string& protocol : protocols) {
      CAPTURE(seed, protocol, instance.description);
      const auto plan = short_plan(instance, protocol);
      if (!plan) continue;
      ++cases[protocol];
      const bool has_rounds = protocol != "async-metropolis";
      RunCost expected_cost;
      const auto expected = samples_of(
          *plan, {.engine = has_rounds ? Engine::lockstep : Engine::simulated, .seed = seed}, 2,
          &expected_cost);
      const auto synchronizer = static_cast<SynchronizerKind>(has_rounds ? seed % 3 : 0);
      std::vector<Execution> executions{faulty(Engine::simulated, synchronizer, seed),
                                        {.engine = Engine::actors, .seed = seed}};
      if (seed % 4 == 0) executions.push_back(faulty(Engine::actors, synchronizer, seed));
      for (const Execution& execution : executions) {
        RunCost cost;
        CHECK(samples_of(*plan, execution, 2, &cost) == expected);
        if (has_rounds) CHECK(protocol_cost(cost) == protocol_cost(expected_cost));
      }
    }
  }
  for (const std::string& protocol : protocols) CHECK(cases[protocol] >= 3);
  CHECK(with_isolated_vertices > 0);
}

TEST_CASE("without protection the same comparison fails") {
  const Instance instance = named_instance("torus:4x4", "coloring:q=9");
  const SamplingPlan plan = *short_plan(instance, "luby-glauber");
  Execution execution = faulty(Engine::simulated, SynchronizerKind::none, 1);
  execution.network.links = LinkMode::raw;
  CHECK(samples_of(plan, execution, 2) !=
        samples_of(plan, {.engine = Engine::lockstep, .seed = 1}, 2));
}

TEST_CASE("async-metropolis equals a replay of its clocks in order of time") {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const Instance instance = random_instance(seed, 12, 9, 0.9);
    const SamplingPlan plan = *short_plan(instance, "async-metropolis");
    const auto replay = plan.method->chain->kind->start_run(*plan.method->chain, {.seed = seed});
    replay->advance(0, *plan.iterations, no_monitor());
    State state(instance.model.variable_count());
    replay->read(state);
    CHECK(samples_of(plan, faulty(Engine::simulated, SynchronizerKind::alpha, seed), 1).front() ==
          state);
  }
}

TEST_CASE("every vector target that this machine has agrees with the scalar vertices") {
  std::vector<Instance> instances;
  for (const char* model : {"coloring:q=16", "coloring:q=200", "ising:beta=0.2",
                            "ising:beta=40,field=-3", "potts:q=5,beta=-0.7", "hardcore:lambda=2",
                            "dominating-set", "matching", "homomorphism:target=complete:5"}) {
    instances.push_back(named_instance("gnp:n=12,p=0.25", model));
  }
  instances.push_back(soft_instance(true));
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    instances.push_back(random_instance(seed, 12, 7, 0.99));
  }
  const std::vector<std::string> targets = vector_targets();
  for (const Instance& instance : instances) {
    for (const std::string& protocol : round_chains) {
      const SamplingPlan plan = short_plan(instance, protocol).value();
      // A full batch of lanes, and then a few samples one by one.
      const auto expected = samples_of(plan, {.engine = Engine::lockstep, .congest = 10'000}, 67);
      for (const std::string& target : targets) {
        CAPTURE(instance.description, protocol, target);
        use_vector_target(target);
        CHECK((samples_of(plan, {.engine = Engine::lockstep}, 67) == expected));
      }
    }
  }
  use_vector_target(targets.front());
}

TEST_CASE("threads within one sample or batch change nothing") {
  const Instance instance = named_instance("regular:n=700,d=3", "potts:q=3,beta=0.4");
  for (const std::string& protocol : round_chains) {
    const SamplingPlan plan = *short_plan(instance, protocol);
    const Chain& chain = *plan.method->chain;
    for (const std::uint32_t count : {1U, chain.kind->room(chain, 0, 64)}) {
      const auto states_with = [&](unsigned threads) {
        const auto run = chain.kind->start_run(
            chain, {.count = count, .threads = threads, .min_values_per_thread = 1});
        run->advance(0, chain.iterations, no_monitor());
        State states(std::size_t{700} * count);
        run->read(states);
        return states;
      };
      CHECK((states_with(1) == states_with(3)));
    }
  }
}

TEST_CASE("a change of the model travels at most one hop in a round") {
  const std::string protocol = GENERATE("luby-glauber", "local-metropolis", "lazy-metropolis");
  constexpr std::uint32_t rounds = 3;
  const auto values_of_first_vertex = [&](Variable changed) {
    const Instance instance = path_with_field(changed);
    const SamplingPlan plan = plan_sampling(
        instance, {.protocol = protocol == "lazy-metropolis" ? protocol + ":p=0.7" : protocol,
                   .iterations = rounds});
    State values;
    for (const State& state : samples_of(plan, {.engine = Engine::simulated}, 300)) {
      values.push_back(state[0]);
    }
    return values;
  };
  const State far_away = values_of_first_vertex(20);
  CHECK(values_of_first_vertex(rounds + 1) == far_away);
  CHECK(values_of_first_vertex(1) != far_away);
}

TEST_CASE("messages grow with the logarithm of q, and of n at most") {
  const auto bits = [](const std::string& protocol, int size, int values) {
    const Instance instance =
        named_instance(fmt::format("cycle:{}", size), fmt::format("potts:q={},beta=0.1", values));
    RunCost cost;
    samples_of(*short_plan(instance, protocol), {.engine = Engine::simulated}, 1, &cost);
    return cost.traffic.largest_message;
  };
  for (const std::string& protocol : round_chains) {
    CAPTURE(protocol);
    CHECK(bits(protocol, 16, 4) <= 64);
    CHECK(bits(protocol, 1024, 4) <= bits(protocol, 16, 4) + 6);
    CHECK(bits(protocol, 16, 256) <= bits(protocol, 16, 4) + 12);
  }
  CHECK(bits("cftp", 16, 256) > 256);
}
