#include <atomic>
#include <catch2/catch.hpp>
#include <numeric>

#include "locus/actors/engines/simulated.hpp"
#include "locus/actors/engines/watch.hpp"
#include "locus/actors/vertex/round_stepper.hpp"
#include "locus/models/base/error.hpp"
#include "locus/models/graph/generators.hpp"
#include "locus/protocols/classic/catalog.hpp"
#include "locus/protocols/overlay/overlay.hpp"
#include "spied.hpp"
#include "support/networks.hpp"

using namespace locus;
using namespace locus::test;

namespace {

struct Manner {
  /// Whether it asks to sleep, or only acts as if it did.
  bool sleeps = true;
  unsigned declared_width = 0;
  std::atomic<std::uint64_t>* idle_steps = nullptr;
};

/// Naps for random spans, seldom speaks, and may send more bits than it has declared. Its output
/// changes if it takes any step too many or too few.
class Napper {
 public:
  Napper(const Local& local, const Manner& manner)
      : manner_(manner), last_round_(local.stream().at(~0U).below(40)) {}
  static unsigned message_width(const Local& /*local*/, const Manner& manner) {
    return manner.declared_width;
  }

  void on_corrupt(Round& /*round*/) { wake_round_ = 0; }

  void step(Round& round) {
    const bool is_silent = std::ranges::none_of(round.inbox(), &Message::operator bool);
    if (is_silent && round.number() < wake_round_) {
      ++*manner_.idle_steps;
      return;
    }
    digest_ = digest_ * 17 + round.number();
    for (const Message& message : round.inbox()) {
      digest_ = digest_ * 31 + (message ? 1 + message.bits() : 0) + message.peek(0, 64) +
                message.peek(64, 64);
    }
    for (Port port = 0; port < round.degree(); ++port) {
      if (!round.random().chance(0.5 / round.degree())) continue;
      const auto width = static_cast<unsigned>(round.random().below(65));
      Message message = Message().put(round.random().chance(0.2) ? ~0ULL : digest_, width);
      round.send(port, round.random().chance(0.1) ? message.put(digest_, 64) : message);
    }
    round.mark(Mark::winner);
    if (round.number() >= last_round_) return round.halt();
    wake_round_ = round.number() + static_cast<std::uint32_t>(round.random().below(12));
    if (manner_.sleeps) round.sleep_until(wake_round_);
  }
  std::int64_t output() const { return static_cast<std::int64_t>(digest_ >> 1U); }

 private:
  const Manner& manner_;
  std::uint64_t last_round_;
  std::uint32_t wake_round_ = 0;
  std::uint64_t digest_ = 1;
};

Graph any_graph(Random& random) {
  const auto n = 12 + random.below(20);
  const std::array specs{
      fmt::format("gnp:n={},p={},seed={}", n, random.uniform() / 4, random.below(1000)),
      fmt::format("path:{}", n), fmt::format("star:{}", n), fmt::format("torus:3x{}", n / 3),
      fmt::format("complete:{}", n)};
  return generate_graph(specs.at(random.below(specs.size())));
}

LinkProfile any_delays(Random& random) {
  return {.delay = Duration(1 + random.below(random.chance(0.2) ? 5 : 2'000'000)),
          .jitter = Duration(random.chance(0.7) ? random.below(1'000'000) : 0),
          .distribution = static_cast<Distribution>(random.below(4))};
}

NetworkOptions any_delaying_network(Random& random, const Graph& graph) {
  const auto link = [&] {
    LinkProfile profile = any_delays(random);
    profile.jitter = std::min(profile.jitter, 3 * profile.delay);
    return profile;
  };
  NetworkOptions network{.link = link(),
                         .links = random.chance(0.2) ? LinkMode::raw : LinkMode::reliable};
  if (random.chance(0.15)) {
    while (network.arc_links.size() < graph.arc_count()) network.arc_links.push_back(link());
  }
  while (graph.arc_count() > 0 && random.chance(0.3)) {
    network.overrides.push_back({static_cast<Arc>(random.below(graph.arc_count())), link()});
  }
  return network;
}

void add_faults_by_round(Random& random, const Graph& graph, NetworkOptions& network) {
  const auto vertex = [&] { return static_cast<Vertex>(random.below(graph.vertex_count())); };
  const auto round = [&] { return static_cast<std::uint32_t>(random.below(12)); };
  network.faults = {faults::Stop{vertex(), When::in_round(round())},
                    faults::Crash{vertex(), When::in_round(round(), 3), random.chance(0.5)},
                    faults::Corrupt{vertex(), When::in_round(round(), 1)},
                    faults::Byzantine{vertex(), When::in_round(round(), 4)},
                    faults::Partition{{vertex()}, When::in_round(round(), 3)}};
}

/// An end in time, however late, takes events.
RunOptions with_events(RunOptions options) {
  options.limits.end_time = time_horizon;
  return options;
}

bool same_run(const RunResult& a, const RunResult& b) {
  return same_result(a, b) && a.cost.virtual_time == b.cost.virtual_time &&
         a.cost.traffic == b.cost.traffic;
}

/// Hosts shards that share no memory, as workers do.
class SeparateShards final : public ShardHost {
 public:
  SeparateShards(const RunInput& input, const std::vector<Vertex>& bounds) {
    while (shards_.size() + 1 < bounds.size()) {
      shards_.push_back(make_shard(input, bounds, shards_.size(), no_monitor()));
    }
  }
  std::size_t shard_count() const override { return shards_.size(); }
  void advance(Window window, std::span<Exchange> exchanges) override {
    for (std::size_t i = 0; i < shards_.size(); ++i) shards_[i]->advance(window, exchanges[i]);
  }
  std::vector<ShardSummary> summarise() override {
    std::vector<ShardSummary> summaries;
    summaries.reserve(shards_.size());
    for (const auto& shard : shards_) summaries.push_back(shard->summarise());
    return summaries;
  }
  void collect(std::vector<Output>& outputs) override {
    for (const auto& shard : shards_) shard->collect(outputs);
  }

 private:
  std::vector<std::unique_ptr<Shard>> shards_;
};

RunResult run_apart(const Protocol& protocol, const Problem& problem, const NetworkOptions& links,
                    RunOptions options) {
  const Network network(*problem.graph, links);
  options.network = &network;
  const RunInput input{protocol, problem, options};
  const Vertex count = problem.graph->vertex_count();
  SeparateShards shards(input, {0, count / 3, count / 2, count});
  RunResult result = run_shards(input, shards, no_monitor());
  hide_lost_outputs(input, result);
  return result;
}

/// Vertex v fails in round 9 − v, so a high one fails first.
struct Failing {
  explicit Failing(const Local& local)
      : round_of_failure(local.index() < 7 ? 9 - local.index() : 9) {}
  void step(Round& round) const {
    if (round.number() == round_of_failure) throw std::runtime_error("broken");
    round.broadcast(Message::signal());
  }
  static int output() { return 0; }
  std::uint32_t round_of_failure;
};

/// Sleeps until the round that `--iterations` names, and halts in it.
struct Hibernator {
  explicit Hibernator(const Local& local) : until(local.iterations().value_or(Round::no_round)) {}
  void step(Round& round) const {
    round.number() == until ? round.halt() : round.sleep_until(until);
  }
  static int output() { return 0; }
  std::uint32_t until;
};

}  // namespace

TEST_CASE("rounds that are computed directly give what events give", "[threads]") {
  std::atomic<std::uint64_t> idle_steps = 0;
  int seeds_told_apart = 0;
  int with_stragglers = 0;
  for (std::uint32_t number = 0; number < 500; ++number) {
    CAPTURE(number);
    Random random(2028, number);
    const Graph graph = any_graph(random);
    const Problem problem{.graph = &graph, .iterations = 5, .roots = choose_roots(graph)};
    NetworkOptions network = any_delaying_network(random, graph);
    RunOptions options{.engine = Engine::simulated,
                       .seed = random.bits(),
                       .network_seed = random.bits(),
                       .sample = number};
    const std::array names{"", "", "", "", "mix", "flood", "echo", "leader", "mst", "luby-mis"};
    const std::string name = names.at(random.below(names.size()));
    const bool naps = name.empty() && random.chance(0.6);
    const Spied protocol(
        naps           ? make_protocol<Napper>("napper", Manner{true, number % 80, &idle_steps})
        : name.empty() ? chatter(12)
                       : find_classic(name)->make(Spec(name), graph));
    if (name.empty() && random.chance(0.3)) add_faults_by_round(random, graph, network);
    if (random.chance(0.15)) options.max_rounds = random.below(9);
    if (random.chance(0.1)) options.limits.last_round = random.below(9);

    const RunResult events = run_on(protocol, problem, network, with_events(options));
    CAPTURE(name, events.error);
    REQUIRE(protocol.shared_calls == 0);
    REQUIRE(same_run(run_on(protocol, problem, network, options), events));
    REQUIRE(protocol.shared_calls.exchange(0) > 0);
    REQUIRE(same_run(run_apart(protocol, problem, network, options), events));
    REQUIRE(protocol.shared_calls > 0);
    options.threads = number % 5 == 0 ? 3 : 1;
    REQUIRE(same_run(run_on(protocol, problem, network, options), events));

    with_stragglers += events.cost.traffic.in_flight > 0 ? 1 : 0;
    ++options.network_seed;
    seeds_told_apart += same_run(run_on(protocol, problem, network, options), events) ? 0 : 1;
  }
  CHECK(seeds_told_apart > 250);
  CHECK(with_stragglers > 100);
}

TEST_CASE("a direct run fails in its earliest round, however it is split", "[threads]") {
  const Graph graph = generate_graph("cycle:12");
  const Problem problem{.graph = &graph};
  const auto protocol = make_protocol<Failing>("failing");
  const NetworkOptions network{.link{.delay = 5ms, .jitter = GENERATE(0ms, 4ms)}};
  const RunResult result = run_on(*protocol, problem, network);
  CHECK(result.error == "vertex 6, round 3: broken");
  CHECK(result.cost.traffic.protocol_messages == 3 * 24);
  CHECK(result.cost.traffic.sent == 3 * 24);
  CHECK(accounts_for_every_packet(result.cost.traffic));
  const RunOptions options{.engine = Engine::simulated, .threads = 3};
  CHECK(same_run(result, run_on(*protocol, problem, network, options)));
  CHECK(same_run(result, run_apart(*protocol, problem, network, options)));
}

TEST_CASE("sleeping and packing change no result, on any engine", "[threads]") {
  for (std::uint32_t number = 0; number < 240; ++number) {
    CAPTURE(number);
    Random random(2029, number);
    const Graph graph = any_graph(random);
    Problem problem{.graph = &graph};
    NetworkOptions network{.link{.delay = 20us, .jitter = 10us}};
    if (number % 4 == 0) add_faults_by_round(random, graph, network);
    problem.reach_all = network.reach_all = number % 7 == 0;
    RunOptions options{.seed = number};
    std::atomic<std::uint64_t> idle_steps = 0;
    const auto napper = [&](bool sleeps, unsigned width) {
      auto protocol = make_protocol<Napper>("napper", Manner{sleeps, width, &idle_steps});
      if (number % 8 != 1) return protocol;
      std::vector<Vertex> hosts(graph.vertex_count());
      std::iota(hosts.begin(), hosts.end(), 0);
      return overlay(protocol, graph, graph, hosts, std::nullopt);
    };
    const RunResult awake = run_on(*napper(false, 1000), problem, network, options);
    REQUIRE(awake.status == RunStatus::complete);
    REQUIRE(idle_steps.exchange(0) > 0);

    const auto sleeper = napper(true, std::array{8U, 40U, 100U}.at(number % 3));
    options.threads = number % 5 == 0 ? 2 : 1;
    REQUIRE(same_result(run_on(*sleeper, problem, network, options), awake));
    options.engine = number % 20 == 2 ? Engine::actors : Engine::simulated;
    network.synchronizer = static_cast<SynchronizerKind>(random.below(3));
    if (options.engine == Engine::simulated && random.chance(0.5)) network.link.loss = 0.1;
    REQUIRE(same_result(run_on(*sleeper, problem, network, options), awake));
    REQUIRE(idle_steps == 0);
  }
}

TEST_CASE("vertices that no fault touches step in place, to the same result") {
  std::uint64_t steps_in_place = 0;
  for (std::uint32_t number = 0; number < 100; ++number) {
    CAPTURE(number);
    Random random(2030, number);
    const Graph graph = any_graph(random);
    NetworkOptions network{.link{.delay = 20us, .jitter = 10us, .loss = number % 2 * 0.1}};
    add_faults_by_round(random, graph, network);
    std::atomic<std::uint64_t> idle_steps = 0;
    const Spied spied(make_protocol<Napper>("napper", Manner{true, 40, &idle_steps}));
    RunOptions options{.seed = number};
    options.engine = Engine::simulated;
    TurnLog log;
    options.turn_log = &log;
    const RunResult copied = run_on(spied, {.graph = &graph}, network, options);
    REQUIRE(spied.steps_in_place == 0);
    options.turn_log = nullptr;
    REQUIRE(same_result(run_on(spied, {.graph = &graph}, network, options), copied));
    steps_in_place += spied.steps_in_place;
  }
  CHECK(steps_in_place > 2000);
}

TEST_CASE("a trace shows a sleeper's rounds as if it had stepped") {
  const Graph graph = generate_graph("path:9");
  std::atomic<std::uint64_t> idle_steps = 0;
  const auto trace_of = [&](bool sleeps) {
    Recording trace;
    run_on(*make_protocol<Napper>("napper", Manner{sleeps, 30, &idle_steps}), {.graph = &graph},
           {.link{.delay = 5ms, .jitter = 4ms}}, {.engine = Engine::simulated, .trace = &trace});
    return trace.text();
  };
  CHECK((trace_of(true) == trace_of(false)));
  CHECK(idle_steps > 0);
}

TEST_CASE("rounds in which everyone sleeps are skipped") {
  const Graph graph = generate_graph("torus:10x10");
  const RunOptions options{.engine = GENERATE(Engine::lockstep, Engine::simulated),
                           .max_rounds = 4'000'000'000};
  const Spied protocol(make_protocol<Hibernator>("sleeper"));
  const RunResult late =
      run_protocol(protocol, {.graph = &graph, .iterations = 3'000'000'000}, options);
  CHECK(late.status == RunStatus::complete);
  CHECK(late.cost.rounds == 3'000'000'000);
  CHECK(protocol.steps == 200);
  if (options.engine == Engine::simulated) CHECK(late.cost.virtual_time == 3'000'000s);

  const RunResult endless = run_protocol(protocol, {.graph = &graph}, options);
  CHECK(endless.status == RunStatus::round_limit);
  CHECK_THAT(endless.error, Catch::Contains("100 vertices were still running"));
}

TEST_CASE("a direct run refuses to pass the horizon") {
  const Graph graph = generate_graph("path:2");
  const NetworkOptions network{.link{.delay = 2400h, .jitter = GENERATE(0h, 1h)}};
  CHECK_THROWS_AS(
      run_on(*make_protocol<Hibernator>("sleeper"), {.graph = &graph, .iterations = 5000}, network),
      Refusal);
}

TEST_CASE("making the vertices can be cancelled") {
  struct Cancelled : Monitor {
    bool cancelled() const override { return true; }
  } monitor;
  const Graph graph = generate_graph("path:5");
  const Problem problem{.graph = &graph};
  CHECK_THROWS_AS(chatter(3)->instantiate({.problem = &problem, .last = 5, .monitor = &monitor}),
                  Interrupted);
}

TEST_CASE("rounds that list their used places give what events give", "[threads]") {
  const Graph graph = generate_graph("complete:12");
  for (std::uint32_t number = 0; number < 60; ++number) {
    CAPTURE(number);
    Random random(2031, number);
    const Problem problem{.graph = &graph};
    NetworkOptions network{.link = {.delay = 20us, .jitter = number % 2 * 10us}};
    network.changes.by_round = true;
    for (const Edge edge : graph.edges()) {
      network.changes.late_edges.push_back(edge);
      bool is_up = false;
      for (auto at = static_cast<Moment>(random.below(9)); at < 20; is_up = !is_up) {
        network.changes.list.push_back(
            {is_up ? Change::Kind::remove_edge : Change::Kind::add_edge, at, edge.from, {edge.to}});
        at += static_cast<Moment>(1 + random.below(5));
      }
    }
    if (number % 3 > 0) add_faults_by_round(random, graph, network);
    for (Vertex to = 1; to < 12 && number % 4 == 0; ++to) {
      network.faults.emplace_back(
          faults::Lie{0, to, When::in_round(to, 1), "1", Message().put(1, 1)});
    }
    const auto protocol = chatter(20);
    RunOptions options{.engine = Engine::simulated, .seed = number};
    const RunResult events = run_on(*protocol, problem, network, with_events(options));
    REQUIRE(events.status == RunStatus::complete);
    REQUIRE(same_run(run_apart(*protocol, problem, network, options), events));
    options.threads = number % 5 == 0 ? 3 : 1;
    REQUIRE(same_run(run_on(*protocol, problem, network, options), events));
    for (Vertex from = 1; from < 12; ++from)
      network.faults.emplace_back(faults::Omit{from, 0, When::in_round(from, 3)});
    const RunResult omitting = run_on(*protocol, problem, network, with_events(options));
    REQUIRE(same_result(run_on(*protocol, problem, network, options), omitting));
    network.changes.list.resize(network.changes.list.size() / 2);
    REQUIRE_FALSE(same_result(run_on(*protocol, problem, network, options), omitting));
  }
}

TEST_CASE("a step that lists its places has only those of the links that are there") {
  const Graph graph = generate_graph("star:100");
  Changes changes{.by_round = true, .late_edges = graph.edges()};
  changes.late_edges.erase(changes.late_edges.begin() + 6);
  const Network network(graph, {.changes = changes});
  const auto protocol = find_classic("mix")->make(Spec("mix"), graph);
  const Problem problem{.graph = &graph};
  const RunOptions options{.network = &network};
  const RunInput input{*protocol, problem, options};
  const VertexRange all(graph, 0, graph.vertex_count());
  Programs programs(input, all, no_monitor());
  RoundStepper stepper(input, all, programs);
  stepper.list_places();
  Context context;
  const std::vector<Message> inbox(graph.degree(0));
  std::vector<Message> outbox(graph.degree(0));
  Round round(input.stream(0), 0, inbox, outbox.data(), context.marks);
  stepper.step(context, {&round, 1});
  CHECK(stepper.used_places(0)->outbox == std::vector<Port>{6});
}
