#include <catch2/catch.hpp>
#include <cmath>

#include "locus/models/graph/generators.hpp"
#include "support/networks.hpp"

using namespace locus;
using namespace locus::test;

namespace {

using enum Resource;

Message message_of(std::uint32_t bits) {
  Message message;
  while (message.bits() < bits) message.put(0, std::min(64U, bits - message.bits()));
  return message;
}

/// The root, or all others, send `count` messages on each port, with a pause after each.
struct Flow {
  bool from_root = true;
  std::uint32_t bits = 1'000'000;
  std::uint32_t count = 1;
  Duration pause{};
  Duration busy{};
};

/// Its output is how many messages it has got.
class Sender {
 public:
  Sender(const Local& local, const Flow& flow)
      : flow_(flow), left_(local.is_root() == flow.from_root ? flow.count : 0) {}
  void on_start(Reaction& reaction) { on_timer(reaction, 0); }
  void on_timer(Reaction& reaction, std::uint32_t /*id*/) {
    if (left_ == 0) return;
    reaction.broadcast(message_of(flow_.bits));
    reaction.busy(flow_.busy);
    if (--left_ > 0) reaction.set_timer(flow_.pause);
  }
  void on_message(Reaction& /*reaction*/, Port /*port*/, const Message& /*message*/) { ++got_; }
  int output() const { return got_; }

 private:
  const Flow& flow_;
  std::uint32_t left_;
  int got_ = 0;
};

RunResult run_flow(const std::string& spec, Flow flow, Hosts hosts, NetworkOptions network = {},
                   RunOptions options = {.engine = Engine::simulated}) {
  const Graph graph = generate_graph(spec);
  network.link.delay = 1ms;
  network.hosts = std::move(hosts);
  RunResult result =
      run_on(*make_protocol<Sender>("sender", flow), {.graph = &graph}, network, options);
  REQUIRE(result.status == RunStatus::complete);
  REQUIRE(accounts_for_every_packet(result.cost.traffic));
  return result;
}

Hosts hosts_with(Resource resource, double value, std::uint64_t queue = 0) {
  Hosts hosts{.queue = queue};
  hosts.usual[resource] = value;
  return hosts;
}

double seconds_of(const RunResult& result) {
  return std::chrono::duration<double>(result.cost.virtual_time).count();
}

std::int64_t received_in(const RunResult& result) {
  std::int64_t sum = 0;
  for (const Output& output : result.outputs) sum += std::get<std::int64_t>(output);
  return sum;
}

/// The root sends at random times. The other's output is the messages' mean wait in nanoseconds.
class Poisson {
 public:
  Poisson(const Local& local, Duration mean) : mean_(mean), left_(local.is_root() ? 400'000 : 0) {}
  void on_start(Reaction& reaction) { on_timer(reaction, 0); }
  void on_timer(Reaction& reaction, std::uint32_t /*id*/) {
    if (left_-- <= 0) return;
    reaction.send(0, Message().put(reaction.now().count(), 60));
    reaction.set_timer(
        std::chrono::round<Duration>(-std::log1p(-reaction.random().uniform()) * mean_));
  }
  void on_message(Reaction& reaction, Port /*port*/, const Message& message) {
    waited_ += reaction.now() - Duration(message.peek(0, 60)) - 1ms;
    ++got_;
  }
  std::int64_t output() const { return waited_.count() / std::max(1, got_); }

 private:
  Duration mean_;
  int left_;
  int got_ = 0;
  Duration waited_{};
};

/// Each of its three steps that send takes 10 ms.
class Slowpoke {
 public:
  explicit Slowpoke(const Local& /*local*/) {}
  static void step(Round& round) {
    if (round.number() == 3) return round.halt();
    round.broadcast(Message::signal());
    round.busy(10ms);
  }
  static int output() { return 0; }
};

/// Each leaf sends with probability 1/n. The hub counts the rounds in which it hears a message.
class Aloha {
 public:
  explicit Aloha(const Local& local) : is_hub_(local.is_root()), leaves_(local.max_degree()) {}
  void step(Round& round) {
    heard_ += std::ranges::any_of(round.inbox(), &Message::operator bool) ? 1 : 0;
    if (round.number() == 20'000) return round.halt();
    if (!is_hub_ && round.random().below(leaves_) == 0) round.broadcast(Message::signal());
  }
  int output() const { return heard_; }

 private:
  bool is_hub_;
  Port leaves_;
  int heard_ = 0;
};

}  // namespace

TEST_CASE("1 Mbit for each of 100 leaves takes 100 s through 1 Mbit/s") {
  const Resource resource = GENERATE(uplink, downlink);
  const Flow flow{.from_root = resource == uplink};
  const RunResult result = run_flow("star:101", flow, hosts_with(resource, 1e6));
  // Each packet has a header of 13 bits.
  CHECK(result.cost.virtual_time == 100s + 1300us + 1ms);
  CHECK(result.load.use[resource].vertex == 0);
  CHECK(result.load.use[resource].amount == Approx(1).epsilon(1e-4));
  CHECK(result.load.queue[resource].amount == Approx(100 * 1'000'013 / 8.0));
  CHECK(seconds_of(run_flow("star:101", flow, {}, {.link{.rate = 1e6}})) < 1.01);
}

TEST_CASE("a host's rate for a period holds just then") {
  Hosts hosts = hosts_with(uplink, 1e6);
  hosts.spells[{uplink, 0}].add(When::at(500ms, 2s).period, 1e5);
  CHECK(seconds_of(run_flow("path:2", {}, hosts)) == Approx(0.5 + 2 + 0.3).epsilon(1e-3));
  // What waits counts against the limit, also if it will leave at once when the period ends.
  hosts.usual[uplink] = 0;
  hosts.queue = 250'000;
  CHECK(received_in(run_flow("path:2", {.count = 10, .pause = 200ms}, hosts,
                             {.links = LinkMode::raw})) == 5);
}

TEST_CASE("Poisson arrivals with fixed processing wait as in M/D/1") {
  const double load = GENERATE(0.5, 0.9);
  const Graph pair = generate_graph("path:2");
  const RunResult result =
      run_on(*make_protocol<Poisson>("poisson", Duration(std::llround(1e6 / load))),
             {.graph = &pair}, {.link{.delay = 1ms}, .hosts = hosts_with(processor, 1e6)});
  // M/M/1 would wait twice as long.
  CHECK(static_cast<double>(std::get<std::int64_t>(result.outputs[1])) ==
        Approx(1e6 * load / (2 * (1 - load))).epsilon(0.06));
  CHECK(result.load.use[processor].amount == Approx(load).epsilon(0.01));
  CHECK(result.load.use[processor].vertex == 1);
}

TEST_CASE("a finite queue loses half of twice the rate that it can drain") {
  const Resource resource = GENERATE(uplink, Resource::link, downlink);
  const NetworkOptions network{.link{.rate = resource == Resource::link ? 1e6 : 0},
                               .links = LinkMode::raw};
  const Flow flow{.bits = 987, .count = 10'000, .pause = 500us};
  Hosts hosts = hosts_with(resource, resource == Resource::link ? 0 : 1e6, 1250);
  const RunResult result = run_flow("path:2", flow, hosts, network);
  CHECK(received_in(result) == Approx(5010).margin(2));
  CHECK(result.cost.traffic.overflowed == 10'000 - static_cast<std::uint64_t>(received_in(result)));
  CHECK(result.load.queue[resource].amount < 1250 + 125);
  hosts.queue = 0;
  CHECK(received_in(run_flow("path:2", flow, hosts, network)) == 10'000);
}

TEST_CASE("a queue that never fills does not slow a fast link") {
  const Flow flow{.bits = 1000, .count = 20'000, .pause = 10us};
  CHECK(seconds_of(run_flow("path:2", flow, hosts_with(uplink, 1e9, 1'000'000))) ==
        Approx(seconds_of(run_flow("path:2", flow, hosts_with(uplink, 1e9)))).epsilon(0.01));
}

TEST_CASE("a long burst behind a finite queue arrives once, whatever the network does") {
  const Resource resource = GENERATE(uplink, downlink);
  const LinkMode links = GENERATE(LinkMode::reliable, LinkMode::fifo);
  const RunResult result =
      run_flow("path:2", {.bits = 1000, .count = 5000}, hosts_with(resource, 1e7, 20'000),
               {.link{.jitter = 900us, .loss = 0.1, .duplicate = 0.1}, .links = links});
  CHECK(received_in(result) == 5000);
  CHECK(result.cost.traffic.retransmitted < 4 * 5000);
  CHECK(seconds_of(result) < 1.5 * 5000 * 1125 / 1e7);
}

TEST_CASE("the link layer keeps a shared or finite queue busy with what is new") {
  const Resource resource = GENERATE(uplink, downlink);
  const std::uint64_t queue = GENERATE(0, 1, 20'000);
  const double loss = GENERATE(0.0, 0.05);
  CAPTURE(resource, queue, loss);
  Hosts hosts = hosts_with(uplink, 1e6, queue);
  hosts.usual[downlink] = 1e6;
  const RunResult result =
      run_flow("star:101", {.from_root = resource == uplink, .bits = 10'000, .count = 20}, hosts,
               {.link{.loss = loss}, .links = LinkMode::fifo});
  const Traffic& traffic = result.cost.traffic;
  CHECK(received_in(result) == 2000);
  CHECK(traffic.retransmitted <= traffic.dropped);
  CHECK(traffic.retransmitted < 3 * 2000);
  CHECK(seconds_of(result) < (queue == 1 ? 2.2 : 1.15) * 2000 * 10'125 / 1e6);
}

TEST_CASE("what a busy turn sends leaves when it is over, and the next turn waits") {
  Recording trace;
  run_flow("path:2", {.bits = 1, .count = 3, .pause = 1ms, .busy = 10ms}, {}, {},
           {.engine = Engine::simulated, .trace = &trace});
  std::vector<std::pair<Duration, std::uint32_t>> arrivals;
  for (const TraceEvent& event : trace.events) {
    if (event.cause && event.cause->kind == Stimulus::Kind::message)
      arrivals.emplace_back(event.time, event.cause->turn);
  }
  CHECK(arrivals == decltype(arrivals){{11ms, 0}, {21ms, 1}, {31ms, 2}});
}

TEST_CASE("a crash delays what waits at a host, and loses none of it") {
  const Resource resource = GENERATE(uplink, downlink, processor);
  const Vertex victim = GENERATE(0, 1);
  const RunResult result =
      run_flow("path:2", {.bits = 1000, .count = 50, .busy = 100us}, hosts_with(resource, 1e6),
               {.faults{faults::Crash{victim, When::at(10ms, 1s)}}});
  CHECK(received_in(result) == 50);
}

TEST_CASE("the shortcuts of rounds step aside for a vertex that is busy", "[threads]") {
  const Graph graph = generate_graph("cycle:4");
  const auto protocol = make_protocol<Slowpoke>("slowpoke");
  CHECK(run_on(*protocol, {.graph = &graph}, {.link{.delay = 1ms}}).cost.virtual_time == 33ms);
  CHECK(run_on(*protocol, {.graph = &graph}, {}, {.engine = Engine::actors}).load.span >=
        Duration(30ms).count());
}

TEST_CASE("by radio, a round of n leaves succeeds with probability (1 - 1/n)^(n-1)") {
  const int leaves = GENERATE(2, 10);
  const Graph star = generate_graph(fmt::format("star:{}", leaves + 1));
  const auto share_on = [&](Medium medium) {
    const RunResult result =
        run_protocol(*make_protocol<Aloha>("aloha"), {.graph = &star, .medium = medium}, {});
    return static_cast<double>(std::get<std::int64_t>(result.outputs.at(0))) / 20'000;
  };
  CHECK(share_on(Medium::radio) == Approx(std::pow(1 - 1.0 / leaves, leaves - 1)).margin(0.012));
  CHECK(share_on(Medium::links) == Approx(1 - std::pow(1 - 1.0 / leaves, leaves)).margin(0.012));
}
