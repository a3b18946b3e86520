#include "locus/harness/checking/explore/explore.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>

#include "locus/harness/checking/explore/trail_tables.hpp"
#include "locus/harness/inputs/problem.hpp"
#include "locus/models/base/parallel.hpp"
#include "locus/protocols/classic/catalog.hpp"

namespace locus::exploring {
namespace {

/// What a World refers to.
struct Plot {
  std::size_t place = 0;
  std::shared_ptr<const Graph> graph;
  std::shared_ptr<const Protocol> protocol;
  Problem problem;
};

/// Hands out each graph with each choice of identifiers.
class Plots {
 public:
  explicit Plots(const Request& request) : request_(request) {}

  std::vector<Plot> take(std::size_t most) {
    std::vector<Plot> plots;
    while (plots.size() < most && advance()) plots.push_back(plot_);
    return plots;
  }

 private:
  bool advance() {
    if (!std::ranges::next_permutation(ids_).found) {
      ids_.clear();
      if (next_ == request_.graphs.size()) return false;
      open(next_++);
    }
    if (request_.options.each_ids) plot_.problem.list_ids(ids_);
    return true;
  }

  void open(std::size_t place) {
    const Task& task = request_.task;
    plot_ = {place, request_.graphs.at(place), task.protocol, task.problem};
    if (request_.options.each_ids) ids_.resize(plot_.graph->vertex_count());
    std::iota(ids_.begin(), ids_.end(), 0);
    if (place == 0) return;
    Settings settings = request_.scenario;
    try {
      plot_.problem = read_problem(settings, *plot_.graph);
      require_fit(request_, plot_.graph, plot_.problem);
      // A user's code is the same on every graph, and loading it again would start a process.
      if (task.code) return;
      const Spec spec(settings.required_text("protocol"));
      plot_.protocol = find_classic(spec.name())->make(spec, *plot_.graph);
    } catch (const InputError& error) {
      throw InputError("graph {} of the file: {}", place + 1, error.what());
    }
  }

  const Request& request_;
  std::size_t next_ = 0;
  Plot plot_;
  std::vector<std::uint64_t> ids_;
};

Findings search_plot(const Request& request, const Plot& plot, const Bounds& bounds,
                     unsigned threads, Monitor& monitor) {
  const World world{request.rules, *plot.protocol, plot.problem};
  const bool in_rounds = plot.protocol->style() == Style::rounds;
  const std::unique_ptr<Space> space =
      in_rounds ? make_round_space(world) : make_event_space(world);
  const Coverage coverage = search_breadth_first(*space, bounds, threads, monitor);
  Findings found{.states = coverage.states,
                 .graphs = plot.place + 1,
                 .worlds = coverage.cutoff == Cutoff::none && !coverage.trail ? 1U : 0U,
                 .depth = coverage.depth,
                 .cutoff = coverage.cutoff,
                 .endings = std::move(space->endings()),
                 .habits = space->machines().habits()};
  if (const std::optional<Trail>& trail = coverage.trail) {
    Suspect suspect{plot.graph, request.scenario, trail->reason,
                    static_cast<std::uint32_t>(trail->steps.size() - 1)};
    request.graphs.write(suspect.scenario, plot.place);
    if (request.replay_end && !trail->at_end) suspect.scenario.set("until", *request.replay_end);
    write_ids(suspect.scenario, plot.problem);
    write_trail(suspect.scenario, world, space->machines(), *trail);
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
  all.habits |= more.habits;
  all.suspect = std::move(more.suspect);
}

bool ends_search(const Findings& found) {
  return found.suspect || found.cutoff > Cutoff::depth;
}

}  // namespace

Findings explore(const Request& request, Monitor& monitor) {
  Bounds bounds{request.max_depth, request.memory,
                std::chrono::steady_clock::now() + request.budget};
  Plots plots(request);
  if (request.graphs.size() == 1 && !request.options.each_ids) {
    return search_plot(request, plots.take(1).at(0), bounds, request.threads, monitor);
  }
  // Each thread has a world of its own, and its share of the memory.
  bounds.memory /= request.threads;
  const std::size_t batch_size = std::size_t{32} * request.threads;
  QuietMonitor quiet(monitor);
  Findings all;
  for (auto batch = plots.take(batch_size); !batch.empty(); batch = plots.take(batch_size)) {
    std::vector<Findings> found(batch.size());
    std::atomic<std::size_t> last = batch.size();
    parallel_for(batch.size(), request.threads, [&](std::size_t i) {
      if (i > last) return;
      monitor.progress("graphs", static_cast<double>(batch[i].place),
                       static_cast<double>(request.graphs.size()));
      found[i] = search_plot(request, batch[i], bounds, 1, quiet);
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
