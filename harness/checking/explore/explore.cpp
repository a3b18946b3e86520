#include "locus/harness/checking/explore/explore.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>

#include "locus/harness/checking/explore/trail_scenario.hpp"
#include "locus/models/base/parallel.hpp"

namespace locus::exploring {
namespace {

/// What a World refers to.
struct Configuration {
  std::size_t place = 0;
  Scenario scenario;
};

/// Hands out each graph with each choice of identifiers.
class Configurations {
 public:
  explicit Configurations(const Request& request) : request_(request) {}

  std::vector<Configuration> take(std::size_t most) {
    std::vector<Configuration> configurations;
    while (configurations.size() < most && advance()) configurations.push_back(configuration_);
    return configurations;
  }

 private:
  bool advance() {
    if (!std::ranges::next_permutation(ids_).found) {
      ids_.clear();
      if (next_ == request_.graph_count) return false;
      open(next_++);
    }
    if (request_.options.each_ids) configuration_.scenario.task.problem.list_ids(ids_);
    return true;
  }

  void open(std::size_t place) {
    try {
      configuration_ = {place, request_.scenario_on(place)};
    } catch (const InputError& error) {
      throw InputError("graph {} of the file: {}", place + 1, error.what());
    }
    if (request_.options.each_ids) ids_.resize(configuration_.scenario.graph->vertex_count());
    std::iota(ids_.begin(), ids_.end(), 0);
  }

  const Request& request_;
  std::size_t next_ = 0;
  Configuration configuration_;
  std::vector<std::uint64_t> ids_;
};

Findings search_one(const Request& request, const Configuration& configuration,
                    const Bounds& bounds, unsigned threads, Monitor& monitor) {
  const Task& task = configuration.scenario.task;
  const World world{request.rules, *task.protocol, task.problem};
  const bool in_rounds = task.protocol->style() == Style::rounds;
  const std::unique_ptr<Space> space =
      in_rounds ? make_round_space(world) : make_event_space(world);
  const Coverage coverage = search_breadth_first(*space, bounds, threads, monitor);
  Findings found{.states = coverage.states,
                 .graphs = configuration.place + 1,
                 .worlds = coverage.cutoff == Cutoff::none && !coverage.trail ? 1U : 0U,
                 .depth = coverage.depth,
                 .cutoff = coverage.cutoff,
                 .endings = std::move(space->endings()),
                 .traits = space->machines().traits()};
  if (const std::optional<Trail>& trail = coverage.trail) {
    Suspect suspect{configuration.scenario, trail->reason,
                    static_cast<std::uint32_t>(trail->steps.size() - 1)};
    if (RunLimits& limits = suspect.scenario.execution.limits;
        request.replay_needs_end && !trail->at_end) {
      // A replay gives each event 10 ms.
      if (in_rounds) limits.last_round = request.max_depth;
      if (!in_rounds)
        limits.end_time = Duration(std::chrono::seconds(10 + request.max_depth / 100)).count();
    }
    follow_trail(suspect.scenario, world, space->machines(), *trail);
    found.suspect = std::move(suspect);
  }
  return found;
}

void merge(Findings& all, Findings more) {
  all.states += more.states;
  all.graphs = more.graphs;
  all.worlds += more.worlds;
  if (more.cutoff != Cutoff::none) {
    all.depth = all.cutoff == Cutoff::none ? more.depth : std::min(all.depth, more.depth);
  } else if (all.cutoff == Cutoff::none) {
    all.depth = std::max(all.depth, more.depth);
  }
  all.cutoff = std::max(all.cutoff, more.cutoff);
  all.endings.has_more |= more.endings.has_more;
  for (const std::vector<Output>& outputs : more.endings.kept) all.endings.add(outputs);
  all.traits |= more.traits;
  all.suspect = std::move(more.suspect);
}

bool ends_search(const Findings& found) {
  return found.suspect || found.cutoff > Cutoff::depth;
}

}  // namespace

Findings explore(const Request& request, Monitor& monitor) {
  Bounds bounds{request.max_depth, request.memory,
                std::chrono::steady_clock::now() + request.budget};
  const unsigned threads = request.scenario.execution.threads;
  Configurations configurations(request);
  if (request.graph_count == 1 && !request.options.each_ids) {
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

}  // namespace locus::exploring
