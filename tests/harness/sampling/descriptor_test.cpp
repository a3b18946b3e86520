#include <catch2/catch.hpp>
#include <string>

#include "cases.hpp"
#include "locus/harness/inference/sampling/planner.hpp"
#include "locus/protocols/interface/machine.hpp"
#include "locus/protocols/samplers/core/chain_descriptor.hpp"
#include "locus/protocols/samplers/core/redrawing.hpp"
#include "support/program.hpp"

using namespace locus;
using namespace locus::test;

namespace {

/// The vertices redraw in order of their numbers, one in each round.
class RoundRobin {
 public:
  RoundRobin(const Local& local, const Chain& chain)
      : chain_(&chain),
        site_(chain.model->site(local.index())),
        value_(first_value(site_, *chain.start, local.stream())),
        heard_(local.degree()) {}

  void step(Round& round) {
    for (Port port = 0; port < round.degree() && round.number() > 0; ++port) {
      MessageReader reader(round.inbox()[port]);
      heard_[port] = site_.read_value(reader, port);
    }
    if (round.number() > 0 && round.number() % chain_->model->size() == round.index()) {
      redraw_at_vertex(round, site_, heard_, round.number(), value_);
    }
    if (round.number() >= chain_->iterations) return round.halt();
    round.broadcast(Message().put(value_, chain_->model->value_bits()));
  }
  Value output() const { return value_; }

 private:
  const Chain* chain_;
  Site site_;
  Value value_;
  std::vector<Value> heard_;
};

struct RoundRobinDescriptor final : ChainDescriptor {
  RoundRobinDescriptor() : ChainDescriptor({.name = "round-robin"}) {}
  std::shared_ptr<const Protocol> vertex_form(const Chain& chain) const override {
    return make_protocol<RoundRobin>(name(), chain);
  }
};

}  // namespace

TEST_CASE("a chain with only a vertex form needs nothing but its descriptor") {
  const std::string model = GENERATE("potts:q=3,beta=0.7", "matching");
  const Instance instance = named_instance("path:3", model);
  const SamplerChoice choice{std::make_shared<RoundRobinDescriptor>()};
  const SamplingOptions unproved{.iterations = 18};
  const SamplingPlan plan =
      with_arrays(Planner(instance, unproved, no_monitor()).plan(choice), no_monitor());
  CHECK(plan.protocol == "round-robin");
  CHECK(plan.guarantee.kind == Guarantee::Kind::none);
  CHECK(sampled_distance(plan, 5000) < 0.05);
  CHECK(sampled_distance(plan.with_iterations(0), 5000) > 0.15);
  CHECK(samples_of(plan, {.engine = Engine::simulated}, 5) ==
        samples_of(plan, {.engine = Engine::lockstep}, 5));

  const SamplingOptions proved;
  CHECK_THROWS_WITH(Planner(instance, proved, no_monitor()).plan(choice),
                    "no bound is known for this chain");
}

TEST_CASE("a cancellation is noticed within one long iteration") {
  struct SecondLook : Monitor {
    bool cancelled() const override { return ++looks > 1; }
    mutable int looks = 0;
  };
  const std::string protocol = GENERATE("luby-glauber", "chromatic", "local-metropolis");
  CAPTURE(protocol);
  const Instance instance = named_instance("cycle:2000", "potts:q=1000,beta=0.1");
  const SamplingPlan plan = plan_sampling(instance, {.protocol = protocol, .iterations = 1});
  const Chain& chain = *plan.method->chain;
  SecondLook for_run;
  CHECK_THROWS_AS(chain.kind->start_run(chain, {})->advance(0, 1, for_run), Interrupted);
  SecondLook for_coupling;
  CHECK_THROWS_AS(chain.kind->coupling()({chain})->step(0, for_coupling), Interrupted);
}

TEST_CASE("async-metropolis refuses at once what its vertices could not hold") {
  const Outcome outcome = shell(
      "timeout -s KILL 20 locus sample --graph torus:30x30 --model coloring:q=20 --protocol "
      "async-metropolis --iterations 1000000");
  CHECK(outcome.status == 3);
  CHECK_THAT(outcome.err, Catch::Contains("11,111 iterations"));
}
