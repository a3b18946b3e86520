// Holds `explore` to the engine, in both directions. LOCUS_CASES=10000 tries so many cases.
#include <catch2/catch.hpp>
#include <deque>

#include "harness/soundness/random_run.hpp"
#include "locus/harness/checking/explore/explore.hpp"
#include "locus/harness/checking/explore/space.hpp"
#include "locus/harness/checking/story/recorded_run.hpp"
#include "locus/harness/inputs/fault_text.hpp"

namespace locus::test {
namespace {

using namespace exploring;

constexpr std::uint64_t usual_cases = 500;

/// Stands for any run in which a vertex that must halt is left waiting.
const std::string blocked = "blocked";

std::string in_words(const Scenario& scenario) {
  const NetworkOptions& network = scenario.execution.network;
  std::string words;
  for (const Fault& it : network.faults) words += describe_fault(it, *scenario.graph) + "; ";
  for (const Change& it : network.changes.list)
    words += fmt::format("{} at {}; ", describe_change(it, *scenario.graph), it.at);
  return words;
}

RunResult run(const Scenario& scenario) {
  return simulate(scenario, *scenario.task.protocol, no_monitor());
}

/// A search that is blind to some moves.
struct Blindness {
  std::string name;
  std::string fault;
  bool in_rounds = false;
  std::function<bool(Words before, const Move&, const Machines&)> misses =
      [](Words, const Move&, const Machines&) { return false; };
  bool misses_long_outages = false;
};

class BlindSearch final : public Visitor {
 public:
  BlindSearch(const World& world, const Blindness& blindness)
      : Visitor(true, true),
        blindness_(blindness),
        space_(world.in_rounds() ? make_round_space(world) : make_event_space(world)) {
    space_->begin(*this);
    for (Word next = 0; next < seen_.size(); ++next) space_->expand(before_ = seen_[next], *this);
  }

  void reach(Words state, const Moves& moves) override {
    const auto is_missed = [&](const Move& move) {
      return blindness_.misses(before_, move, space_->machines());
    };
    for (std::size_t i = field::entries; blindness_.misses_long_outages && i < before_.size();
         ++i) {
      if ((before_[i] & state[i] & entry::down) != 0) return;
    }
    if (std::ranges::none_of(moves, is_missed)) seen_.add(state);
  }

 private:
  const Blindness& blindness_;
  std::unique_ptr<Space> space_;
  WordTable seen_;
  Words before_;
};

class Comparison {
 public:
  explicit Comparison(std::uint64_t number) : case_(number) {}

  /// A scene of some run that the search lacks, in words.
  std::optional<std::string> find_missed_run(const Blindness* blindness = nullptr) {
    const Findings found = explore(case_.request);
    REQUIRE(found.cutoff == Cutoff::none);
    explored_ = std::exchange(case_.witness->seen, {});
    // Such a search ends early, and claims no more than that one run.
    if (found.suspect) {
      explored_ = {};
      const bool is_real = run(found.suspect->scenario).status == RunStatus::blocked &&
                           keeps_to(case_.request.options, found.suspect->scenario);
      return is_real ? std::nullopt
                     : std::optional(case_.name + ": not blocked by " +
                                     in_words(found.suspect->scenario));
    }
    if (blindness != nullptr) {
      const Task& task = case_.request.scenario.task;
      const BlindSearch search(
          {case_.request.rules, *task.protocol, task.problem, 0, true, found.last_idle_round},
          *blindness);
      explored_ = std::exchange(case_.witness->seen, {});
    }
    RunDrawer drawer(
        case_, found.last_idle_round > 0
                   ? found.last_idle_round + (case_.request.rules.last_round == no_limit ? 0 : 2)
                   : 5);
    for (int i = 0; i < 60; ++i) {
      const Scenario scenario = drawer.draw(i % 2 == 0 && !case_.in_rounds());
      if (run(scenario).status != RunStatus::complete) case_.witness->seen.insert(blocked);
      for (const std::string& sight : std::exchange(case_.witness->seen, {})) {
        if (!explored_.contains(sight))
          return fmt::format("{}: {} comes of {}", case_.name, sight, in_words(scenario));
        met_.insert(sight);
      }
    }
    return std::nullopt;
  }

  /// After that: a scene of the search whose scenario does not bring it about. Where there are
  /// many, it tries `most` of those that no run has met, and a few others.
  std::optional<std::string> find_false_alarm(std::size_t most) {
    std::vector<std::string> sights(explored_.begin(), explored_.end());
    Random(case_.seed).shuffle(std::span(sights));
    const auto met = std::ranges::stable_partition(
        sights, [&](const std::string& it) { return !met_.contains(it); });
    sights.erase(sights.begin() + std::min<std::ptrdiff_t>(met.begin() - sights.begin(), most),
                 met.begin());
    sights.resize(std::min(sights.size(), most + 4));
    for (const std::string& sight : sights) {
      case_.witness->unwanted = sight;
      const std::optional<Suspect> suspect = explore(case_.request).suspect;
      // The search looks at rounds in which nobody runs before it knows whether any run has them.
      if (!suspect && case_.in_rounds() && sight.starts_with("midway") && !met_.contains(sight))
        continue;
      if (!suspect) return fmt::format("{}: {} is not reported", case_.name, sight);
      const RunResult result = run(suspect->scenario);
      ++replays;
      if (keeps_to(case_.request.options, suspect->scenario) &&
          (result.complaint == sight || result.error.ends_with(sight)))
        continue;
      return fmt::format("{}: {} does not come of {}", case_.name, sight,
                         in_words(suspect->scenario));
    }
    return std::nullopt;
  }

  RandomCase& drawn() { return case_; }
  std::size_t sights() const { return explored_.size(); }
  std::size_t replays = 0;

 private:
  RandomCase case_;
  Sights explored_;
  Sights met_;
};

template <class Flaw>
bool is_any_case_of(const std::string& fault, bool in_rounds, const Flaw& flaw) {
  for (std::uint64_t number = 0; number < 10 * usual_cases; ++number) {
    Comparison it(number);
    if (it.drawn().in_rounds() == in_rounds && it.drawn().request.options.allows(fault) && flaw(it))
      return true;
  }
  return false;
}

}  // namespace

TEST_CASE("explore sees all that a run can show a checker, and each of its findings is a run") {
  const Orders orders = GENERATE(Orders::every, Orders::fewer);
  const std::uint64_t count = case_count(usual_cases);
  std::size_t sights = 0;
  std::size_t replays = 0;
  for (std::uint64_t number = 0; number < count; ++number) {
    Comparison comparison(number);
    if (orders == Orders::fewer && comparison.drawn().in_rounds()) continue;
    comparison.drawn().request.orders = orders;
    INFO(comparison.drawn().name);
    if (const auto missed = comparison.find_missed_run()) FAIL_CHECK(*missed);
    if (const auto alarm = comparison.find_false_alarm(comparison.sights() < 200 ? 24 : 4))
      FAIL_CHECK(*alarm);
    sights += comparison.sights();
    replays += comparison.replays;
  }
  if (count != usual_cases) WARN(fmt::format("{} sights, {} replays", sights, replays));
  CHECK(replays > count);
}

TEST_CASE("the comparison catches a search that is blind to any of these") {
  using enum Move::Kind;
  const auto has_halted = [](Words before, const Move& move, const Machines& machines) {
    return !before.empty() &&
           machines.state(entry::state(before[field::entries + move.vertex])).halted();
  };
  const auto timers_of = [](Words before, const Move& move, const Machines& machines) {
    return machines.state(entry::state(before[field::entries + move.vertex])).timers;
  };
  const std::vector<Blindness> all{
      {"a stop after halting", "stop", false,
       [&](Words before, const Move& move, const Machines& machines) {
         return move.kind == stop && has_halted(before, move, machines);
       }},
      {"an amnesia after halting", "amnesia", false,
       [&](Words before, const Move& move, const Machines& machines) {
         return move.kind == amnesia && has_halted(before, move, machines);
       }},
      {"an amnesia after halting, in rounds", "amnesia", true,
       [&](Words before, const Move& move, const Machines& machines) {
         return move.kind == amnesia && has_halted(before, move, machines);
       }},
      {"a crash before the start", "crash", false,
       [](Words before, const Move& move, const Machines&) {
         return before.empty() && move.kind == crash;
       }},
      {.name = "an outage of several rounds",
       .fault = "amnesia",
       .in_rounds = true,
       .misses_long_outages = true},
      {"a slow timer", "slow", false,
       [&](Words before, const Move& move, const Machines& machines) {
         if (move.kind != fire || move.detail == 0) return false;
         const auto timers = timers_of(before, move, machines);
         return timers[0].delay <= timers[move.detail].delay;
       }},
      {"an omitted event", "omit", false,
       [](Words, const Move& move, const Machines&) { return move.kind == drop; }},
      {"an edge that goes", "churn", false,
       [](Words, const Move& move, const Machines&) { return move.kind == remove_edge; }},
      {"an edge that goes, in rounds", "churn", true,
       [](Words, const Move& move, const Machines&) { return move.kind == remove_edge; }},
      {"a lie that is repeated or unprompted", "byzantine", false,
       [](Words, const Move& move, const Machines&) { return move.kind == lie; }}};
  for (const Blindness& blindness : all) {
    INFO(blindness.name);
    CHECK(is_any_case_of(blindness.fault, blindness.in_rounds,
                         [&](Comparison& it) { return it.find_missed_run(&blindness); }));
  }
}

TEST_CASE("the comparison catches a search that fires the longer of a turn's timers first") {
  CHECK(is_any_case_of("stop", false, [](Comparison& it) {
    it.drawn().request.scenario.task.protocol =
        std::make_shared<RandomProtocol>(it.drawn().seed, it.drawn().style(), true);
    return it.find_missed_run();
  }));
}

TEST_CASE("a checker in C++ to which the time matters gets no proof") {
  struct Deadline {
    Complaint check(const Scene& scene) const {
      return scene.now > limit ? Complaint("late") : std::nullopt;
    }
    double limit;
  };
  const double limit = GENERATE(10.0, 1e30);
  const CheckerOf<Deadline> checker({limit});
  std::uint64_t number = 0;
  while (RandomCase(number).style() != Style::events) ++number;
  RandomCase drawn(number);
  drawn.request.rules.checker = &checker;
  CHECK(explore(drawn.request).traits.checker_read_clock == (limit == 10));
}

}  // namespace locus::test
