#include "locus/actors/network/quickest_paths.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <utility>

namespace locus {
namespace {

using PathCost = QuickestPaths::Cost;

constexpr std::size_t from_source = 0;
constexpr std::size_t to_target = 1;
constexpr double loss_unit = 0x1p-48;
constexpr std::int64_t certain_loss = std::int64_t{1} << 60U;
constexpr double no_rate_limit = -std::numeric_limits<double>::infinity();
constexpr PathCost no_path{never};

PathCost joined(const PathCost& first, const PathCost& second) {
  return {std::min(first.delay + second.delay, time_horizon),
          std::min(first.loss + second.loss, certain_loss),
          std::max(first.slowness, second.slowness)};
}

/// Dijkstra's search, along the arcs or against them. It takes time only for what it reaches.
class PathSearch {
 public:
  void start(const Graph& graph, const std::vector<PathCost>& arc_costs, Vertex root,
             std::size_t side) {
    graph_ = &graph;
    arc_costs_ = &arc_costs;
    side_ = side;
    for (const Vertex v : reached_) costs[v] = no_path;
    costs.resize(graph.vertex_count(), no_path);
    reached_.clear();
    queue_.clear();
    work = 0;
    offer(root, {.slowness = no_rate_limit});
  }

  bool is_over() const { return queue_.empty(); }
  /// All vertices that are nearer than this are settled.
  Time radius() const { return queue_.front().first.delay; }

  /// Settles the nearest vertex, and tells `see` of each path that leads one arc further.
  template <class See>
  void step(const See& see) {
    std::ranges::pop_heap(queue_, std::greater());
    const auto [cost, v] = queue_.back();
    queue_.pop_back();
    if (costs[v] < cost) return;
    work += graph_->degree(v);
    for (Arc arc = graph_->first_arc(v); arc < graph_->first_arc(v + 1); ++arc) {
      const PathCost further =
          joined(cost, (*arc_costs_)[side_ == to_target ? graph_->reverse(arc) : arc]);
      offer(graph_->head(arc), further);
      see(graph_->head(arc), further);
    }
  }

  std::vector<PathCost> costs;
  std::uint64_t work = 0;

 private:
  void offer(Vertex v, const PathCost& cost) {
    if (cost >= costs[v]) return;
    if (costs[v] == no_path) reached_.push_back(v);
    costs[v] = cost;
    queue_.emplace_back(cost, v);
    std::ranges::push_heap(queue_, std::greater());
  }

  const Graph* graph_ = nullptr;
  const std::vector<PathCost>* arc_costs_ = nullptr;
  std::size_t side_ = from_source;
  std::vector<Vertex> reached_;
  std::vector<std::pair<PathCost, Vertex>> queue_;
};

/// Advances two searches towards each other until no path is left that could be as quick.
PathCost meet(std::array<PathSearch, 2>& searches) {
  PathCost best = no_path;
  auto& [forward, backward] = searches;
  while (!forward.is_over() && !backward.is_over() &&
         forward.radius() + backward.radius() <= best.delay) {
    const std::size_t side = forward.work <= backward.work ? from_source : to_target;
    const std::vector<PathCost>& rest = searches[1 - side].costs;
    searches[side].step([&](Vertex v, const PathCost& cost) {
      if (rest[v].delay != never) best = std::min(best, joined(cost, rest[v]));
    });
  }
  return best;
}

}  // namespace

QuickestPaths::QuickestPaths(const Graph& graph, const NetworkOptions& options,
                             std::size_t tree_bytes)
    : graph_(graph),
      usual_(options.link),
      values_(options.along_paths),
      most_trees_(std::max<std::size_t>(2, tree_bytes / sizeof(Cost) / graph.vertex_count())) {
  const auto cost_of = [&](const LinkProfile& link) {
    const double loss = std::min<double>(-std::log1p(-link.loss) / loss_unit, certain_loss);
    // Where all delays are alike, the quickest path is that with the fewest edges.
    return Cost{values_.delay ? link.delay.count() : 1, std::llround(loss),
                link.rate > 0 ? -link.rate : no_rate_limit};
  };
  arc_costs_.reserve(graph.arc_count());
  for (Arc arc = 0; arc < graph.arc_count(); ++arc)
    arc_costs_.push_back(cost_of(options.link_of(arc)));
  for (const auto& [arc, profile] : options.overrides) arc_costs_[arc] = cost_of(profile);
  for (std::vector<Root>& roots : roots_) roots.resize(graph.vertex_count());
}

LinkProfile QuickestPaths::between(Vertex from, Vertex to) const {
  const Cost cost = from == to ? no_path : cost_between(from, to);
  return cost == no_path ? usual_ : profile_of(cost);
}

LinkProfile QuickestPaths::quickest_possible() const {
  const Cost least = std::ranges::min(arc_costs_);
  return profile_of({2 * least.delay, 0, no_rate_limit});
}

LinkProfile QuickestPaths::profile_of(const Cost& cost) const {
  LinkProfile link = usual_;
  if (values_.delay) {
    link.delay = Duration(cost.delay);
    link.jitter =
        std::min(link.jitter, Duration(to_time(widest_jitter * static_cast<double>(cost.delay))));
  }
  if (values_.rate) link.rate = cost.slowness == no_rate_limit ? 0 : -cost.slowness;
  if (values_.loss) {
    link.loss = -std::expm1(-static_cast<double>(cost.loss) * loss_unit);
    // At least one packet gets through between two runs of losses.
    if (link.burst > 0 && link.loss < 1)
      link.burst = std::max(link.burst, link.loss / (1 - link.loss));
  }
  return link;
}

// A search from both ends is the quickest way to one pair. A vertex gets a whole tree once its
// pairs have cost as much as that would, as when all report to one.
QuickestPaths::Cost QuickestPaths::cost_between(Vertex from, Vertex to) const {
  const std::array ends{from, to};
  std::unique_lock lock(mutex_);
  for (const std::size_t side : {from_source, to_target}) {
    if (const auto& tree = roots_[side][ends[side]].tree) return (*tree)[ends[1 - side]];
  }
  lock.unlock();

  thread_local std::array<PathSearch, 2> searches;
  for (const std::size_t side : {from_source, to_target})
    searches[side].start(graph_, arc_costs_, ends[side], side);
  const Cost cost = meet(searches);

  lock.lock();
  Root& source = roots_[from_source][from];
  Root& target = roots_[to_target][to];
  for (Root* root : {&source, &target}) root->work += searches[0].work + searches[1].work;
  const std::size_t side = source.work >= target.work ? from_source : to_target;
  std::uint64_t& work = roots_[side][ends[side]].work;
  if (work < std::uint64_t{graph_.arc_count()} + graph_.vertex_count()) return cost;
  work = 0;
  lock.unlock();
  plant(ends[side], side);
  return cost;
}

void QuickestPaths::plant(Vertex root, std::size_t side) const {
  PathSearch search;
  search.start(graph_, arc_costs_, root, side);
  while (!search.is_over()) search.step([](Vertex, const Cost&) {});
  const std::lock_guard lock(mutex_);
  if (planted_.size() == most_trees_) {
    planted_.front()->tree.reset();
    planted_.pop_front();
  }
  planted_.push_back(&roots_[side][root]);
  planted_.back()->tree = std::make_unique<const Tree>(std::move(search.costs));
}

}  // namespace locus
