#include <catch2/catch.hpp>
#include <cmath>
#include <cstdlib>

#include "locus/models/graph/generators.hpp"
#include "locus/protocols/classic/catalog.hpp"
#include "locus/protocols/overlay/overlay.hpp"
#include "support/networks.hpp"

using namespace locus;
using namespace locus::test;

namespace {

template <class T>
T pick(Random& random, std::initializer_list<T> choices) {
  return choices.begin()[random.below(choices.size())];
}

Graph draw_graph(Random& random) {
  const auto n = 3 + random.below(14);
  return generate_graph(pick<std::string>(
      random,
      {fmt::format("gnp:n={},p={},seed={}", n, random.uniform() / 2, random.below(1000)),
       fmt::format("gnp:n={},p=0.1,seed={}", 2 * n, random.below(1000)), fmt::format("cycle:{}", n),
       fmt::format("star:{}", n + 8), fmt::format("grid:3x{}", n / 2),
       fmt::format("complete:{}", n / 2), fmt::format("tree:n={},arity=2", n)}));
}

Duration draw_time(Random& random, Duration most) {
  return Duration(random.below(most.count()));
}

LinkProfile draw_link(Random& random, Duration unit) {
  const auto sometimes = [&](double most) {
    return random.chance(0.4) ? most * random.uniform() : 0;
  };
  LinkProfile link{.delay = unit / 2 + draw_time(random, unit)};
  if (random.chance(0.8)) link.jitter = draw_time(random, 2 * unit);
  link.distribution = static_cast<Distribution>(random.below(4));
  if (random.chance(0.2))
    link.rate = 1e9 * (100 + 1000 * random.uniform()) / static_cast<double>(unit.count());
  link.loss = sometimes(0.5);
  if (random.chance(0.5)) link.burst = 1 + sometimes(5);
  link.duplicate = sometimes(0.5);
  link.corrupt = sometimes(0.3);
  return link;
}

std::vector<Vertex> draw_vertices(Random& random, const Graph& graph) {
  std::vector<Vertex> some;
  for (Vertex v = 0; v < graph.vertex_count(); ++v) {
    if (random.chance(0.4)) some.push_back(v);
  }
  return some;
}

Fault draw_fault_that_ends(Random& random, const Graph& graph, Duration unit) {
  const When when = When::at(random.chance(0.2) ? 0s : draw_time(random, 20 * unit),
                             1ns + draw_time(random, pick(random, {1, 10, 60}) * unit));
  const auto v = static_cast<Vertex>(random.below(graph.vertex_count()));
  const auto neighbours = graph.neighbours(v);
  const std::uint64_t kind = random.below(5);
  if (kind == 0) return faults::Slow{v, 1 + 9 * random.uniform(), when};
  if (kind == 1 && !neighbours.empty()) {
    return faults::Cut{v, neighbours[random.below(neighbours.size())], when, random.chance(0.5)};
  }
  if (kind == 2) return faults::Partition{draw_vertices(random, graph), when};
  return faults::Crash{v, when};
}

NetworkOptions draw_network(Random& random, const Graph& graph, Duration unit) {
  NetworkOptions network{.link = draw_link(random, unit),
                         .synchronizer = static_cast<SynchronizerKind>(random.below(3)),
                         .links = static_cast<LinkMode>(random.below(2))};
  for (auto count = random.below(3); count > 0 && graph.arc_count() > 0; --count) {
    network.overrides.push_back({static_cast<Arc>(random.below(graph.arc_count())),
                                 draw_link(random, pick(random, {unit / 50, unit, 3 * unit}))});
  }
  if (random.chance(0.3) && graph.arc_count() > 0) {
    LinkProfile link = draw_link(random, unit);
    if (random.chance(0.3)) link.loss = 1;
    network.periods.push_back({static_cast<Arc>(random.below(graph.arc_count())),
                               When::at(draw_time(random, 5 * unit), 10 * unit).period, link});
  }
  for (auto count = random.below(5); count > 0; --count) {
    network.faults.push_back(draw_fault_that_ends(random, graph, unit));
  }
  return network;
}

/// Queues of less than a packet too, and values of a vertex's own, for good or for a while.
Hosts draw_hosts(Random& random, const Graph& graph, Duration unit) {
  Hosts hosts;
  const auto length = static_cast<double>(unit.count());
  for (const Resource resource : host_resources) {
    const auto value = [&] {
      return resource == Resource::processor ? std::floor(length * random.uniform())
                                             : 1e9 * (100 + 3000 * random.uniform()) / length;
    };
    const auto anyone = [&] { return static_cast<Vertex>(random.below(graph.vertex_count())); };
    if (random.chance(0.4)) hosts.usual[resource] = value();
    if (random.chance(0.2)) {
      hosts.own[resource].resize(graph.vertex_count(), hosts.usual[resource]);
      hosts.own[resource][anyone()] = value();
    }
    if (random.chance(0.2)) {
      const Period period = When::at(draw_time(random, 5 * unit), 10 * unit).period;
      const Vertex v = anyone();
      hosts.spells[{resource, v}].add(period, value());
    }
  }
  if (random.chance(0.5)) hosts.queue = 1 + random.below(100);
  return hosts;
}

/// Chatter that takes up to `most` over some of its steps.
class Ponderer : public Chatter {
 public:
  Ponderer(const Local& local, Duration most) : Chatter(local, 12), most_(most) {}
  void step(Round& round) {
    Chatter::step(round);
    if (round.random().chance(0.3)) round.busy(draw_time(round.random(), most_));
  }

 private:
  Duration most_;
};

/// For a medium. Its output changes with all that it hears.
class Broadcaster {
 public:
  explicit Broadcaster(const Local& /*local*/) {}
  void step(Round& round) {
    digest_ = digest_ * 5 + (round.noise() ? 2 : 1);
    for (const Message& message : round.inbox()) digest_ = digest_ * 31 + message.peek(0, 20);
    if (round.random().chance(0.3)) round.broadcast(Message().put(digest_, 20));
    if (round.number() >= 12) round.halt();
  }
  std::int64_t output() const { return static_cast<std::int64_t>(digest_ >> 2U); }

 private:
  std::uint64_t digest_ = 0;
};

Fault draw_fault_by_round(Random& random, const Graph& graph, bool has_adversary) {
  const auto round = static_cast<std::uint32_t>(random.below(8));
  const When period = When::in_round(round, 1 + random.below(4));
  const auto v = static_cast<Vertex>(random.below(graph.vertex_count()));
  const auto u = static_cast<Vertex>(random.below(graph.vertex_count()));
  const Vertex near = graph.degree(v) > 0 ? graph.neighbours(v)[random.below(graph.degree(v))] : u;
  return pick<Fault>(random,
                     {faults::Stop{v, When::in_round(round), draw_vertices(random, graph)},
                      faults::Omit{v, near, When::in_round(round)}, faults::Cut{v, u, period},
                      faults::Partition{draw_vertices(random, graph), period},
                      faults::Crash{v, period, random.chance(0.7)}, faults::Corrupt{v, period},
                      faults::Byzantine{v, has_adversary ? When::in_round(round) : period}});
}

/// Some of the graph's edges and vertices come and go.
Changes draw_changes(Random& random, const Graph& graph) {
  using enum Change::Kind;
  Changes changes{.by_round = true};
  const auto wanderer = static_cast<Vertex>(random.below(graph.vertex_count()));
  const auto neighbours = graph.neighbours(wanderer);
  const auto leaves = static_cast<Moment>(random.below(6));
  changes.list.push_back({leave, leaves, wanderer});
  if (random.chance(0.7)) {
    changes.list.push_back({join, leaves + 3, wanderer, {neighbours.begin(), neighbours.end()}});
  }
  for (const auto [u, v] : graph.edges()) {
    if (u == wanderer || v == wanderer) continue;
    bool exists = random.chance(0.7);
    if (!exists) changes.late_edges.push_back({u, v});
    for (Moment round = 0; random.chance(0.5); exists = !exists) {
      round += static_cast<Moment>(random.below(4));
      changes.list.push_back({exists ? remove_edge : add_edge, round, u, {v}});
    }
  }
  return changes;
}

/// Sums all outputs after each round, so that a difference in any round shows.
struct Digest {
  static Measures measure(const Scene& scene) {
    double sum = 0;
    for (Vertex v = 0; v < scene.outputs.size(); ++v) {
      const auto* number = std::get_if<std::int64_t>(&scene.outputs[v]);
      sum += static_cast<double>(number != nullptr ? *number % 1000 : 0) +
             (scene.neighbour(v, 1) ? 0.5 : 0);
    }
    return {{"sum", sum}};
  }
};

struct Case {
  Case(std::uint32_t number, Duration unit)
      : random(2027, number),
        graph(draw_graph(random)),
        problem{.graph = &graph, .iterations = 6, .roots = choose_roots(graph)},
        network(draw_network(random, graph, unit)),
        options{.seed = random.bits(), .network_seed = random.bits(), .sample = number} {
    const std::string name = pick<std::string>(
        random,
        {"", "", "", "", "mix", "echo", "bfs", "luby-mis", "random-coloring", "maximal-matching"});
    if (random.chance(0.5)) network.hosts = draw_hosts(random, graph, unit);
    talker = random.chance(0.3) ? make_protocol<Ponderer>("ponderer", 3 * unit) : chatter(12);
    protocol = name.empty() ? talker : find_classic(name)->make(Spec(name), graph);
  }

  RunResult run(Engine engine, unsigned threads = 1, TraceSink* trace = nullptr) {
    options.engine = engine;
    options.threads = threads;
    options.trace = trace;
    return run_on(*protocol, problem, network, options);
  }

  /// Adds what the protocol sees: faults and changes by round, addressed messages and a medium.
  void expose(std::uint32_t number) {
    protocol = talker;
    problem.reach_all = network.reach_all = number % 3 == 0;
    if (number % 6 == 1) {
      problem.medium = static_cast<Medium>(1 + number / 6 % 3);
      protocol = make_protocol<Broadcaster>("broadcaster");
      adversary = protocol;
    }
    if (number % 4 == 0) options.adversary = adversary.get();
    if (number % 5 == 0) options.limits.last_round = 7;
    if (number % 7 < 2) options.checking = {&digest, 0, true};
    if (number % 2 == 0) network.changes = draw_changes(random, graph);
    for (auto count = 1 + random.below(4); count > 0; --count) {
      network.faults.push_back(draw_fault_by_round(random, graph, options.adversary != nullptr));
    }
  }

  std::shared_ptr<const Protocol> adversary = chatter(1000);
  CheckerOf<Digest> digest;
  Random random;
  Graph graph;
  Problem problem;
  NetworkOptions network;
  RunOptions options;
  std::shared_ptr<const Protocol> talker;
  std::shared_ptr<const Protocol> protocol;
};

bool agrees(const RunResult& result, const RunResult& reference) {
  const Traffic& traffic = result.cost.traffic;
  return result.status == RunStatus::complete && result.outputs == reference.outputs &&
         result.cost.rounds == reference.cost.rounds &&
         traffic.protocol_messages == reference.cost.traffic.protocol_messages &&
         traffic.protocol_bits == reference.cost.traffic.protocol_bits;
}

std::uint32_t case_count() {
  const char* wanted = std::getenv("LOCUS_CASES");
  return wanted != nullptr ? std::stoul(wanted) : 600;
}

}  // namespace

TEST_CASE("faults that end leave the output as lockstep's", "[masking]") {
  std::uint32_t overflows = 0;
  for (std::uint32_t number = 0; number < case_count(); ++number) {
    CAPTURE(number);
    Case drawn(number, 1ms);
    const RunResult result = drawn.run(Engine::simulated);
    CAPTURE(result.error);
    REQUIRE(agrees(result, drawn.run(Engine::lockstep)));
    REQUIRE(accounts_for_every_packet(result.cost.traffic));
    overflows += result.cost.traffic.overflowed > 0 ? 1 : 0;
  }
  CHECK(overflows > case_count() / 10);
}

TEST_CASE("faults and changes by round give the same on every engine and synchronizer",
          "[masking][threads]") {
  std::uint32_t felt = 0;
  for (std::uint32_t number = 0; number < case_count(); ++number) {
    CAPTURE(number);
    const bool in_real_time = number % 37 == 0 && number < 600;
    Case drawn(number, in_real_time ? 20us : 1ms);
    drawn.expose(number);
    if (in_real_time) {
      drawn.network.link.loss = drawn.network.link.corrupt = 0.02;
      drawn.network.link.burst = 0;
      drawn.network.overrides.clear();
    }
    const RunResult reference = drawn.run(Engine::lockstep, 1 + number % 11 / 10);
    RunResult result =
        drawn.run(in_real_time ? Engine::actors : Engine::simulated, 1 + number % 13 / 12);
    CAPTURE(result.error, reference.error, result.cost.rounds, reference.cost.rounds);
    // An adversary does not halt, so how much it has sent by the end depends on the network.
    if (drawn.options.adversary != nullptr) result.cost.traffic = reference.cost.traffic;
    REQUIRE(agrees(result, reference));
    REQUIRE(std::ranges::equal(result.series, reference.series, {}, &SeriesRow::measures,
                               &SeriesRow::measures));
    drawn.network = {};
    felt += drawn.run(Engine::lockstep).outputs != reference.outputs ? 1 : 0;
  }
  CHECK(felt > case_count() * 3 / 4);
}

TEST_CASE("without protection the same faults change the output, and crash nothing") {
  const int weakness = GENERATE(0, 1, 2);
  int changed = 0;
  for (std::uint32_t number = 0; number < 150; ++number) {
    CAPTURE(weakness, number);
    Case drawn(number, 1ms);
    drawn.options.max_rounds = 200;
    const RunResult protected_result = drawn.run(Engine::lockstep);
    if (weakness == 0) drawn.network.links = LinkMode::raw;
    if (weakness == 1) drawn.network.synchronizer = SynchronizerKind::none;
    if (weakness == 2) drawn.network.faults.emplace_back(faults::Byzantine{0});
    const RunResult result = drawn.run(Engine::simulated);
    CAPTURE(result.error);
    REQUIRE(result.status != RunStatus::protocol_error);
    REQUIRE(accounts_for_every_packet(result.cost.traffic));
    changed += agrees(result, protected_result) ? 0 : 1;
  }
  CHECK(changed > 50);
}

TEST_CASE("a simulated run is the same, event for event, on any number of threads", "[threads]") {
  for (std::uint32_t number = 0; number < 40; ++number) {
    CAPTURE(number);
    Case drawn(number, 1ms);
    drawn.options.max_rounds = 100;
    if (number % 5 == 0) drawn.network.synchronizer = SynchronizerKind::none;
    if (number % 7 == 0) drawn.network.links = LinkMode::raw;
    if (number % 4 == 0) drawn.options.congest = 100;
    Recording alone;
    Recording shared;
    const RunResult one = drawn.run(Engine::simulated, 1, &alone);
    const RunResult many = drawn.run(Engine::simulated, 2 + number % 2, &shared);
    REQUIRE(!alone.events.empty());
    REQUIRE((alone.text() == shared.text()));
    REQUIRE(one.error == many.error);
    REQUIRE(one.cost.traffic == many.cost.traffic);
    for (const Resource resource : host_resources) {
      if (one.status == RunStatus::complete)
        REQUIRE(one.load.use[resource].amount == many.load.use[resource].amount);
    }
    REQUIRE(std::ranges::is_sorted(alone.events, {}, &TraceEvent::time));
    // Watching changes nothing.
    REQUIRE(one.cost.virtual_time == drawn.run(Engine::simulated).cost.virtual_time);
  }
}

TEST_CASE("actors mask the same faults in real time", "[threads]") {
  for (std::uint32_t number = 0; number < 24; ++number) {
    CAPTURE(number);
    Case drawn(number, 100us);
    // Each retransmission costs milliseconds of real time.
    drawn.network.link.loss /= 5;
    drawn.network.link.corrupt /= 5;
    drawn.network.overrides.clear();
    if (number % 3 == 0) drawn.network = {.synchronizer = drawn.network.synchronizer};
    const RunResult result = drawn.run(Engine::actors, 1 + number % 2);
    CAPTURE(result.error);
    REQUIRE(agrees(result, drawn.run(Engine::lockstep, 2)));
    REQUIRE(accounts_for_every_packet(result.cost.traffic));
  }
}

TEST_CASE("an overlay gives what the protocol gives on the logical graph") {
  for (std::uint32_t number = 0; number < 60; ++number) {
    CAPTURE(number);
    Case drawn(number, 1ms);
    // The line graph, with each edge hosted by its first end.
    const std::vector<Edge> edges = drawn.graph.edges();
    std::vector<Edge> touching;
    std::vector<Vertex> hosts;
    for (Vertex a = 0; a < edges.size(); ++a) {
      hosts.push_back(edges[a].from);
      for (Vertex b = 0; b < a; ++b) {
        if (edges[a].from == edges[b].from || edges[a].from == edges[b].to ||
            edges[a].to == edges[b].to) {
          touching.push_back({a, b});
        }
      }
    }
    const Graph logical(static_cast<Vertex>(edges.size()), touching);
    const RunResult direct = run_protocol(*chatter(5), {.graph = &logical}, drawn.options);
    const auto last_round = number % 2 == 0 ? std::optional(5U) : std::nullopt;
    drawn.protocol = overlay(chatter(5), drawn.graph, logical, hosts, last_round);
    const RunResult carried = drawn.run(Engine::simulated, 1 + number % 3 / 2);
    REQUIRE(carried.outputs == direct.outputs);
    REQUIRE(carried.cost.rounds >= 2 * direct.cost.rounds);
    REQUIRE(carried.cost.rounds <= (last_round ? 10 : 2 * direct.cost.rounds + 1));
  }
}
