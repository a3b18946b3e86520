#include <sys/resource.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <map>
#include <mutex>
#include <thread>

#include "locus/actors/engines/delay_line.hpp"
#include "locus/actors/engines/run_clock.hpp"
#include "locus/models/graph/generators.hpp"
#include "locus/protocols/classic/algorithms.hpp"
#include "support/networks.hpp"

using namespace locus;
using namespace locus::test;

namespace {

/// How many slow steps each thread has taken.
class Tally {
 public:
  void add() {
    const std::scoped_lock lock(mutex_);
    ++steps_[std::this_thread::get_id()];
    ++total_;
  }
  double largest_share() const {
    int most = 0;
    for (const auto& [thread, steps] : steps_) most = std::max(most, steps);
    return static_cast<double>(most) / total_;
  }

 private:
  std::mutex mutex_;
  std::map<std::thread::id, int> steps_;
  int total_ = 0;
};

/// The vertices below `slow` sleep in each step, which needs no free core.
class Dawdler {
 public:
  Dawdler(const Local& local, Vertex slow, Tally* tally)
      : tally_(local.index() < slow ? tally : nullptr) {}
  void step(Round& round) const {
    if (tally_ != nullptr) {
      tally_->add();
      std::this_thread::sleep_for(1ms);
    }
    round.broadcast(Message::signal());
    if (round.number() == 5) round.halt();
  }
  static int output() { return 0; }

 private:
  Tally* tally_;
};

/// Sends its neighbours 0, 1, 2, … in turns of their own, and counts what it hears in that order.
/// Some turns are slow, so that other threads take vertices over.
class Counter {
 public:
  static constexpr std::uint32_t count = 40;

  explicit Counter(const Local& local) : expected_(local.degree()) {}
  static void on_start(Reaction& reaction) { reaction.set_timer(0ms, 0); }
  static void on_timer(Reaction& reaction, std::uint32_t number) {
    if (reaction.random().chance(0.1)) std::this_thread::sleep_for(100us);
    reaction.broadcast(Message().put(number, 16));
    if (number + 1 < count) reaction.set_timer(0ms, number + 1);
  }
  void on_message(Reaction& /*reaction*/, Port port, const Message& message) {
    if (message.peek(0, 16) == expected_[port]) ++expected_[port];
  }
  std::int64_t output() const { return std::ranges::min(expected_); }

 private:
  std::vector<std::uint32_t> expected_;
};

/// Counts the rings of a timer that is due at every multiple of the period.
class Ticker {
 public:
  Ticker(const Local& /*local*/, Duration period, int most) : period_(period), most_(most) {}
  void on_start(Reaction& reaction) const {
    for (int ring = 1; ring <= most_; ++ring) reaction.set_timer(ring * period_ - reaction.now());
  }
  void on_message(Reaction& /*reaction*/, Port /*port*/, const Message& /*message*/) {}
  void on_timer(Reaction& reaction, std::uint32_t /*id*/) {
    if (reaction.now() >= (rings_ + 1) * period_) ++rings_;
  }
  int output() const { return rings_; }

 private:
  Duration period_;
  int most_;
  int rings_ = 0;
};

/// Returns every message at once.
struct Wall {
  explicit Wall(const Local& /*local*/) {}
  static void on_start(Reaction& reaction) { reaction.broadcast(Message::signal()); }
  static void on_message(Reaction& reaction, Port port, const Message& message) {
    reaction.send(port, message);
  }
  static int output() { return 0; }
};

struct Effort {
  Duration processor_time;
  std::int64_t wake_ups;
};

template <class Work>
Effort effort_of(const Work& work) {
  const auto so_far = [] {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return Effort{(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1s +
                      (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1us,
                  usage.ru_nvcsw};
  };
  const Effort before = so_far();
  work();
  const Effort after = so_far();
  return {after.processor_time - before.processor_time, after.wake_ups - before.wake_ups};
}

RunOptions on_actors(unsigned threads, RunLimits limits = {}) {
  return {.engine = Engine::actors, .threads = threads, .limits = limits};
}

}  // namespace

TEST_CASE("slow vertices that lie together are shared out among the threads", "[threads]") {
  const Graph graph =
      generate_graph(GENERATE("torus:30x30", "scale-free:n=600,m=3", "star:300", "complete:24"));
  const Network network(graph, {.link{.delay = GENERATE(0ms, 1ms)}});
  // With 1 each thread owns a block. Else one thread owns all, and the others only help.
  const Vertex block_size = GENERATE(1, 4096);
  Tally tally;
  RunOptions options = on_actors(3);
  options.network = &network;
  options.min_vertices_per_thread = block_size;
  const auto protocol = make_protocol<Dawdler>("dawdler", Vertex{24}, &tally);
  REQUIRE(run_protocol(*protocol, {.graph = &graph}, options).status == RunStatus::complete);
  CHECK(tally.largest_share() < 0.8);
}

TEST_CASE("no more threads work than were asked for", "[threads]") {
  const Graph graph = generate_graph("complete:8");
  Tally tally;
  run_on(*make_protocol<Dawdler>("dawdler", Vertex{8}, &tally), {.graph = &graph}, {},
         on_actors(1));
  CHECK(tally.largest_share() == 1);
}

TEST_CASE("equal delays keep a link's order, whichever threads run its ends", "[threads]") {
  const Graph graph = generate_graph("torus:5x5");
  const NetworkOptions network{.link{.delay = GENERATE(0us, 10us, 1000us)}};
  const auto in_order = [&](const NetworkOptions& links) {
    const RunResult result =
        run_on(*make_protocol<Counter>("counter"), {.graph = &graph}, links, on_actors(4));
    return result.outputs == std::vector<Output>(25, std::int64_t{Counter::count});
  };
  CHECK(in_order(network));
  CHECK_FALSE(in_order({.link{.delay = 20ms, .jitter = 18ms}}));
}

TEST_CASE("actors in many waves and blocks give what lockstep gives", "[threads]") {
  const Graph graph = generate_graph(GENERATE("torus:50x50", "scale-free:n=2000,m=3", "star:3000"));
  const Problem problem{.graph = &graph, .iterations = 6};
  const Duration delay = GENERATE(0ms, 1ms);
  const RunResult result =
      run_on(*classic::mix(), problem, {.link{.delay = delay, .jitter = delay / 2}}, on_actors(3));
  REQUIRE(result.status == RunStatus::complete);
  CHECK((result.outputs == run_protocol(*classic::mix(), problem, {}).outputs));
  CHECK(accounts_for_every_packet(result.cost.traffic));
  CHECK(result.pace.has_clock == (delay > 0ms));
  CHECK(result.pace.late[2] <= Duration(100us).count());
}

TEST_CASE("actors that wait for a long delay leave the processor alone", "[threads]") {
  const Graph graph = generate_graph("cycle:4");
  const auto wait_twice = [&](Duration period) {
    const RunResult result =
        run_on(*make_protocol<Ticker>("ticker", period, 2), {.graph = &graph}, {}, on_actors(4));
    CHECK(result.outputs == std::vector<Output>(4, std::int64_t{2}));
  };
  // This starts the threads.
  wait_twice(20ms);
  const Effort effort = effort_of([&] { wait_twice(300ms); });
  // One thread that spun would take 600ms, and one that looked every millisecond 600 wake-ups.
  CHECK(effort.processor_time < 100ms);
  CHECK(effort.wake_ups < 200);
}

TEST_CASE("so do threads whose timers wait for a clock that stands still", "[threads]") {
  struct Blocker {
    explicit Blocker(const Local& local) : is_slow(local.is_root()) {}
    void on_start(Reaction& reaction) const {
      if (is_slow) std::this_thread::sleep_for(400ms);
      reaction.set_timer(150us);
    }
    void on_message(Reaction& /*reaction*/, Port /*port*/, const Message& /*message*/) {}
    void on_timer(Reaction& reaction, std::uint32_t /*id*/) { rang = reaction.now().count(); }
    std::int64_t output() const { return rang; }

    bool is_slow;
    std::int64_t rang = 0;
  };
  const Graph graph = generate_graph("cycle:4");
  RunResult result;
  const Effort effort = effort_of([&] {
    result = run_on(*make_protocol<Blocker>("blocker"), {.graph = &graph}, {}, on_actors(4));
  });
  CHECK(effort.processor_time < 100ms);
  CHECK(effort.wake_ups < 200);
  REQUIRE(result.outputs.size() == 4);
  for (const Output& rang : result.outputs) {
    CHECK(std::get<std::int64_t>(rang) == Approx(250'000).margin(100'000));
  }
}

TEST_CASE("a run on actors ends at its time, with all that was due by then", "[threads]") {
  const Graph graph = generate_graph("cycle:6");
  const RunOptions options = on_actors(GENERATE(1, 3), {.end_time = Duration(10010us).count()});
  const RunResult timers =
      run_on(*make_protocol<Ticker>("ticker", Duration(1ms), 20), {.graph = &graph}, {}, options);
  CHECK(timers.outputs == std::vector<Output>(6, std::int64_t{10}));

  const RunResult endless = run_on(*make_protocol<Wall>("wall"), {.graph = &graph},
                                   {.link{.delay = GENERATE(0ms, 1ms, 3'600'000ms)}}, options);
  CHECK(endless.status == RunStatus::complete);
  CHECK(endless.cost.traffic.in_flight == 12);
  CHECK(accounts_for_every_packet(endless.cost.traffic));
}

TEST_CASE("messages without delay do not keep two vertices from crashing at once", "[threads]") {
  const Graph graph = generate_graph("path:2");
  const RunResult result =
      run_on(*make_protocol<Wall>("wall"), {.graph = &graph},
             {.faults{faults::Crash{0, When::at(2ms)}, faults::Crash{1, When::at(2ms)}}},
             on_actors(2, {.max_messages = 1'000'000}));
  CHECK(result.status == RunStatus::complete);
  CHECK(result.cost.traffic.dropped >= 2);
}

TEST_CASE("the limit on messages counts those of all threads", "[threads]") {
  const Graph graph = generate_graph("torus:10x10");
  const auto status_under = [&](std::uint64_t most) {
    return run_on(*classic::mix(), {.graph = &graph, .iterations = 5}, {},
                  on_actors(3, {.max_messages = most}))
        .status;
  };
  CHECK(status_under(2000) == RunStatus::complete);
  CHECK(status_under(1999) == RunStatus::message_limit);
}

TEST_CASE("the run's clock stands still for an event that is overdue") {
  RunClock clock(100);
  CHECK(clock.read(500, 1000) == 500);
  CHECK(clock.read(5000, 1000) == 1100);
  CHECK(clock.read(6000, 1020) == 1100);
  CHECK(clock.read(6900, never) == 2000);
  CHECK(clock.slowdown() == Approx(6900.0 / 2000));

  Lateness one(100);
  Lateness other(100);
  for (int i = 0; i < 98; ++i) one.note(1000, 1010);
  other.note(1000, 1050);
  other.note(1000, 1100);
  CHECK((one += other).figures() == std::array<Time, 3>{10, 50, 100});
}

TEST_CASE("a delay line releases nothing early, and knows what is overdue") {
  DelayLine line(25, 0, 4);
  const auto take_times = [&](Time now) {
    line.release(now);
    std::vector<Time> times;
    for (const Event& event : line.take()) times.push_back(event.time);
    return times;
  };
  for (const Time time : {1'000'000, 130, 110, 105}) line.push_delayed(Event{.time = time});
  CHECK(take_times(109).empty());
  CHECK(line.outline().ready_at == 125);
  CHECK(take_times(125) == std::vector<Time>{105, 110});
  CHECK(line.outline().oldest == 125);
  // As from a thread that has fallen behind.
  line.push_delayed(Event{.time = 60});
  CHECK(line.outline().oldest == 50);
  CHECK(take_times(2'000'000) == std::vector<Time>{60, 130, 1'000'000});
  CHECK(line.outline().oldest == never);
}
