#include "locus/harness/checking/explore/explore.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>

#include "locus/harness/checking/explore/trail_scenario.hpp"
#include "locus/harness/checking/story/recorded_run.hpp"
#include "locus/models/base/budget_clock.hpp"
#include "locus/models/base/parallel.hpp"
#include "locus/models/graph/numberings.hpp"

namespace locus::exploring {
namespace {

/// What a World refers to.
struct Configuration {
  std::size_t place = 0;
  Scenario scenario;
};

/// Hands out each graph with each choice of identifiers and ports.
class Configurations {
 public:
  Configurations(const Request& request, std::uint64_t seed) : request_(request), seed_(seed) {}

  std::vector<Configuration> take(std::size_t most) {
    std::vector<Configuration> configurations;
    while (configurations.size() < most && advance()) configurations.push_back(configuration_);
    return configurations;
  }

 private:
  bool advance() {
    if (!next_ports() && !std::ranges::next_permutation(ids_).found) {
      ids_.clear();
      ports_.clear();
      if (next_ == request_.graph_count) return false;
      open(next_++);
    }
    if (request_.options.each_ids) configuration_.scenario.task.problem.list_ids(ids_);
    if (request_.options.each_ports) configuration_.scenario.task.problem.number_ports(ports_);
    return true;
  }

  bool next_ports() {
    return !ports_.empty() && next_numbering(*configuration_.scenario.graph, ports_);
  }

  void open(std::size_t place) {
    try {
      configuration_ = {place, request_.scenario_on(place)};
    } catch (const InputError& error) {
      throw InputError("graph {} of the file: {}", place + 1, error.what());
    }
    configuration_.scenario.reseed(seed_);
    if (request_.options.each_ids) ids_.resize(configuration_.scenario.graph->vertex_count());
    std::iota(ids_.begin(), ids_.end(), 0);
    if (request_.options.each_ports) ports_ = plain_numbering(*configuration_.scenario.graph);
  }

  const Request& request_;
  std::uint64_t seed_;
  std::size_t next_ = 0;
  Configuration configuration_;
  std::vector<std::uint64_t> ids_;
  Numbering ports_;
};

/// A hunt's outages begin during a run without faults, and last as long as that at most.
std::uint32_t last_idle_round(const Request& request, Scenario calm, const World& world,
                              const Monitor& monitor) {
  const Rules& rules = request.rules;
  if (!world.in_rounds() || !(rules.powers.restarts() || rules.powers.crash)) return 0;
  if (rules.last_round != no_limit) return rules.last_round;
  calm.task.problem = world.problem_in(0);
  calm.checking = {};
  calm.execution.limits.last_round = request.max_depth;
  return 2 * simulate(calm, world.protocol, monitor).cost.rounds + 1;
}

/// A check that fails ends a search, but is only one of the outcomes here.
std::optional<Chances> chances_in(Space& space, Coverage& coverage, const Bounds& bounds,
                                  unsigned threads, Monitor& monitor) {
  Reached reached;
  space.minds_endings = false;
  Cutoff cutoff = search_breadth_first(space, reached, bounds, threads, monitor).cutoff;
  try {
    if (reached.expanded == reached.states.size() && reached.expanded > 0) {
      return find_chances(space, reached, pulse_for(space, reached, bounds, monitor));
    }
  } catch (const Cutoff& late) {
    cutoff = late;
  }
  if (!coverage.trail) coverage.cutoff = cutoff;
  return std::nullopt;
}

Findings search_world(const Request& request, const Configuration& configuration, World world,
                      const Bounds& bounds, unsigned threads, Monitor& monitor) {
  std::unique_ptr<Space> space =
      world.in_rounds() ? make_round_space(world) : make_event_space(world);
  Coverage coverage = search_orders(*space, request.orders, bounds, threads, monitor);
  std::optional<Chances> chances;
  const bool has_chances = world.rules.each_coin && world.in_rounds() &&
                           !world.rules.powers.does_anything() && world.case_count() == 1 &&
                           request.has_one_world();
  if (has_chances && coverage.cutoff == Cutoff::none)
    chances = chances_in(*space, coverage, bounds, threads, monitor);
  Histories& histories = space->machines().histories();
  if ((!coverage.trail || chances) && coverage.cutoff <= Cutoff::depth &&
      !histories.passes_audit(monitor)) {
    if (!std::exchange(world.merges, false)) {
      throw Refusal(
          "the protocol does not always react alike to the same events. It keeps something outside "
          "its attributes, as in a global variable or a cache, or has other randomness than its "
          "own");
    }
    space.reset();
    return search_world(request, configuration, world, bounds, threads, monitor);
  }
  // A turn takes about as long as so many states. One of an `exec:` program may start a process.
  const std::uint64_t cost_of_turn =
      !request.rules.is_hosted ? 4 : (space->traits().coins_are_known ? 200 : 5000);
  // `run` gives up on such a protocol, so to pass it would be a false proof.
  const bool never_halts = world.in_rounds() && coverage.has_loop && !coverage.trail &&
                           coverage.cutoff == Cutoff::none && !has_conditions(world.rules.checker);
  Findings found{
      .states = coverage.states,
      .work = coverage.states + cost_of_turn * histories.turns(),
      .graphs = configuration.place + 1,
      .worlds = coverage.cutoff == Cutoff::none && !coverage.trail ? 1U : 0U,
      .depth = never_halts ? bounds.depth : coverage.depth,
      // Where the rounds repeat by then, no later one is left to try.
      .last_idle_round =
          world.pattern && world.pattern->horizon + world.pattern->period <= world.last_idle_round
              ? 0
              : world.last_idle_round,
      .cutoff = never_halts ? Cutoff::depth : coverage.cutoff,
      .has_loop = coverage.has_loop,
      .is_reduced = coverage.is_reduced,
      .never_halts = never_halts,
      .endings = std::move(space->endings()),
      .chances = std::move(chances),
      .traits = space->traits()};
  if (coverage.trail)
    found.suspect = suspect_for(*coverage.trail, configuration.scenario, request, *space, monitor);
  return found;
}

/// A round-style run can come back to a state only if its rounds come to look alike.
Findings search_one(const Request& request, const Configuration& configuration,
                    const Bounds& bounds, unsigned threads, Monitor& monitor) {
  const Task& task = configuration.scenario.task;
  const Rules& rules = request.rules;
  World world{rules, *task.protocol, task.problem, configuration.scenario.execution.seed};
  world.last_idle_round = last_idle_round(request, configuration.scenario, world, monitor);
  const auto search = [&](const Bounds& own) {
    return search_world(request, configuration, world, own, threads, monitor);
  };
  const bool is_python = task.code && task.code->kind() == UserCode::Kind::python;
  if (!world.in_rounds() || !is_python || rules.last_round != no_limit ||
      rules.max_rounds <= bounds.depth)
    return search(bounds);

  // Most protocols have halted by then, and are spared the comparisons.
  Bounds brief = bounds;
  brief.depth =
      std::min(bounds.depth, rules.powers.does_anything() || world.case_count() > 1 ? 16U : 256U);
  if (!rules.each_coin) {
    Findings found = search(brief);
    if (found.cutoff != Cutoff::depth) return found;
  }
  for (RoundPattern pattern;
       pattern.period > 0 && pattern.horizon + pattern.period < bounds.depth;) {
    try {
      world.pattern = pattern;
      return search(bounds);
    } catch (const PatternBroken& broken) {
      if (broken.needed.horizon > pattern.horizon)
        pattern.horizon = std::max(broken.needed.horizon, 2 * pattern.horizon);
      pattern.period = static_cast<std::uint32_t>(std::min<std::uint64_t>(
          std::lcm<std::uint64_t>(pattern.period, broken.needed.period), bounds.depth));
    }
  }
  world.pattern.reset();
  return search(bounds);
}

void merge(Findings& all, Findings more) {
  all.last_idle_round =
      all.states == 0 ? more.last_idle_round : std::min(all.last_idle_round, more.last_idle_round);
  all.states += more.states;
  all.work += more.work;
  all.graphs = more.graphs;
  all.worlds += more.worlds;
  if (more.cutoff != Cutoff::none) {
    all.depth = all.cutoff == Cutoff::none ? more.depth : std::min(all.depth, more.depth);
  } else if (all.cutoff == Cutoff::none) {
    all.depth = std::max(all.depth, more.depth);
  }
  all.cutoff = std::max(all.cutoff, more.cutoff);
  all.has_loop |= more.has_loop;
  all.is_reduced |= more.is_reduced;
  all.never_halts |= more.never_halts;
  all.endings.has_more |= more.endings.has_more;
  for (const std::vector<Output>& outputs : more.endings.kept) all.endings.add(outputs);
  all.traits |= more.traits;
  all.suspect = std::move(more.suspect);
}

bool ends_search(const Findings& found) {
  return found.suspect || found.cutoff > Cutoff::depth;
}

Findings search_with_seed(const Request& request, std::uint64_t seed, Bounds bounds,
                          Monitor& monitor) {
  const unsigned threads = request.scenario.execution.threads;
  Configurations configurations(request, seed);
  if (request.has_one_world()) {
    return search_one(request, configurations.take(1).at(0), bounds, threads, monitor);
  }
  // Each thread has a world of its own, and its share of the memory.
  bounds.memory /= threads;
  const std::size_t batch_size = std::size_t{32} * threads;
  QuietMonitor quiet(monitor);
  Findings all;
  for (auto batch = configurations.take(batch_size); !batch.empty();
       batch = configurations.take(batch_size)) {
    std::vector<Findings> found(batch.size());
    std::atomic<std::size_t> last = batch.size();
    parallel_for(batch.size(), threads, [&](std::size_t i) {
      if (i > last) return;
      monitor.progress("graphs", static_cast<double>(batch[i].place),
                       static_cast<double>(request.graph_count));
      found[i] = search_one(request, batch[i], bounds, 1, quiet);
      if (ends_search(found[i])) last = i;
    });
    for (Findings& more : found) {
      merge(all, std::move(more));
      if (ends_search(all)) return all;
    }
  }
  return all;
}

bool depends_on_seed(const Scenario& scenario, const Request& request,
                     const ProtocolTraits& traits) {
  const bool ids_are_drawn = scenario.task.problem.ids == Ids::random && !request.options.each_ids;
  return (traits.read_ids && ids_are_drawn) || (traits.used_coins && !request.rules.each_coin) ||
         !traits.coins_are_known || scenario.weights_follow_seed ||
         (scenario.ports_follow_seed && request.may_read_ports);
}

}  // namespace

Findings explore(const Request& request, Monitor& monitor) {
  const Bounds bounds{request.max_depth, request.memory, budget_time() + request.budget};
  const std::uint64_t first_seed = request.scenario.execution.seed;
  Findings all = search_with_seed(request, first_seed, bounds, monitor);
  if (all.suspect || all.cutoff != Cutoff::none || !request.has_free_seed ||
      !depends_on_seed(request.scenario, request, all.traits)) {
    return all;
  }
  // Well under a second. It is counted and not timed, so that a grade does not depend on the
  // machine.
  constexpr std::uint64_t most_work = 200'000;
  constexpr std::uint32_t most_seeds = 64;
  for (std::uint64_t work = all.work; all.seeds < most_seeds && work + all.work <= most_work;
       ++all.seeds) {
    Findings more = search_with_seed(request, first_seed + all.seeds, bounds, monitor);
    more.seeds += all.seeds;
    if (more.suspect) return more;
    if (more.cutoff != Cutoff::none) break;
    work += more.work;
    all.traits |= more.traits;
  }
  return all;
}

}  // namespace locus::exploring
