// Holds a search of fewer orders to one of every order. LOCUS_CASES=10000 tries so many cases.
#include <catch2/catch.hpp>

#include "harness/soundness/random_automaton.hpp"
#include "harness/soundness/random_case.hpp"
#include "locus/harness/checking/explore/explore.hpp"
#include "locus/harness/checking/story/recorded_run.hpp"
#include "locus/models/graph/numberings.hpp"

namespace locus::test {
namespace {

using namespace exploring;

/// A RandomCase with a RandomAutomaton. Every second one has no faults, and more vertices.
struct AutomatonCase : RandomCase {
  explicit AutomatonCase(std::uint64_t number) : RandomCase(number) {
    Scenario& scenario = request.scenario;
    if (!in_rounds()) scenario.task.protocol = std::make_shared<RandomAutomaton>(number, style());
    request.max_depth = 60;
    request.memory = 4U << 20U;
    if (number % 2 == 0) return;
    request.rules.powers = {.loses_any = request.rules.powers.loses_any};
    constexpr std::array graphs{"path:3", "cycle:3", "star:4", "path:4"};
    scenario.graph = scenario.task.network.graph =
        std::make_shared<Graph>(generate_graph(graphs.at(number / 2 % graphs.size())));
    scenario.task.problem.graph = scenario.graph.get();
    scenario.task.problem.number_ports(random_numbering(*scenario.graph, number));
  }

  bool can_reduce() const { return !in_rounds() && !request.rules.powers.churn; }
  Findings search(Orders orders) {
    request.orders = orders;
    witness->seen.clear();
    return explore(request);
  }
};

/// One vertex must come to one output again and again.
struct Recurrence {
  bool eventually(const Scene& scene) const {
    return !scene.standing(0).is_correct() || scene.outputs[0] != Output(shunned);
  }
  std::int64_t shunned;
};

/// Takes the first outlook for the last word.
class CredulousSearch final : public Visitor {
 public:
  explicit CredulousSearch(const World& world) : Visitor(true, false) {
    const std::unique_ptr<Space> space = make_event_space(world);
    space->reduces = true;
    space->begin(*this);
    for (Word next = 0; next < seen_.size(); ++next) space->expand(seen_[next], *this);
  }
  void reach(Words state, const Moves& /*moves*/) override { seen_.add(state); }

 private:
  WordTable seen_;
};

}  // namespace

TEST_CASE("a search of fewer orders shows a checker the same as one of every order") {
  std::uint64_t spared = 0;
  std::uint64_t credulous_misses = 0;
  for (std::uint64_t number = 0; number < case_count(600); ++number) {
    AutomatonCase it(number);
    INFO(it.name);
    if (!it.can_reduce()) continue;
    it.request.rules.safety_only = true;
    const Findings every = it.search(Orders::every);
    if (every.cutoff != Cutoff::none) continue;
    const Sights all = it.witness->seen;
    const Findings fewer = it.search(Orders::fewer);
    CHECK(fewer.suspect.has_value() == every.suspect.has_value());
    if (every.suspect) continue;
    CHECK(it.witness->seen == all);
    spared += 2 * fewer.states < every.states ? 1 : 0;

    it.witness->seen.clear();
    const Task& task = it.request.scenario.task;
    const CredulousSearch search({it.request.rules, *task.protocol, task.problem});
    credulous_misses += it.witness->seen != all ? 1 : 0;
  }
  CHECK(spared > 10);
  CHECK(credulous_misses > 10);
}

TEST_CASE("a vertex may go first whose message from one who has stopped is lost") {
  AutomatonCase it(6042);
  REQUIRE(it.request.rules.powers.omits());
  it.request.rules.safety_only = true;
  CHECK(it.search(Orders::fewer).endings.kept == it.search(Orders::every).endings.kept);
}

TEST_CASE("both find the same endless runs, and a real run goes round each") {
  std::uint64_t failures = 0;
  std::uint64_t harmless_loops = 0;
  for (std::uint64_t number = 0; number < case_count(600); ++number) {
    AutomatonCase it(number);
    INFO(it.name);
    if (it.in_rounds()) continue;
    Scenario& scenario = it.request.scenario;
    scenario.task.checker = std::make_shared<CheckerOf<Recurrence>>(
        Recurrence{static_cast<std::int64_t>(number / 8 % 3)});
    it.request.rules.checker = scenario.checking.checker = scenario.task.checker.get();
    const Findings every = it.search(Orders::every);
    if (every.cutoff != Cutoff::none) continue;
    const Findings fewer = it.search(Orders::fewer);
    if (fewer.cutoff != Cutoff::none && every.suspect) continue;
    REQUIRE(fewer.suspect.has_value() == every.suspect.has_value());
    if (!every.suspect) CHECK(fewer.has_loop == every.has_loop);
    harmless_loops += every.has_loop && !every.suspect ? 1 : 0;
    for (const std::optional<Suspect>& suspect : {every.suspect, fewer.suspect}) {
      if (!suspect || !suspect->loop) continue;
      ++failures;
      const RunResult run = simulate(suspect->scenario, *scenario.task.protocol, no_monitor());
      CHECK((run.status == RunStatus::round_limit ||
             (run.overdue && run.end >= suspect->loop->start)));
    }
  }
  CHECK(failures > 20);
  CHECK(harmless_loops > 10);
}

}  // namespace locus::test
