#include "locus/models/histories/cycles.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <unordered_map>
#include <utility>

namespace locus::histories {
namespace {

/// Twice a vertex, plus 1 if it was reached by an rw that the next step must not repeat.
using State = std::uint32_t;
constexpr State no_state = std::numeric_limits<State>::max();

/// The walks that cycles of one kind may take. G-single is left to CycleSearch.
struct Walks {
  const DependencyGraph& graph;
  Cycles kind;
  Order order;

  std::size_t state_count() const { return 2 * graph.after.size(); }
  const std::vector<Dependency>& steps_from(State state) const { return graph.after[state / 2]; }
  State follow(State from, const Dependency& step) const {
    using enum Dependency::Kind;
    if (step.order > order || (step.kind == wr && kind < Cycles::reads)) return no_state;
    if (step.kind != rw) return 2 * step.to + (step.kind == onward ? from % 2 : 0);
    if (kind < Cycles::single || from % 2 == 1) return no_state;
    return 2 * step.to + (kind == Cycles::nonadjacent ? 1 : 0);
  }
};

/// Tarjan's strongly connected components. No step leads to one with a higher number.
struct Components {
  explicit Components(const Walks& walks) : of(walks.state_count(), no_state) {
    std::vector<State> found_at(of.size(), no_state);
    // Steps mostly lead forward in time, so from the end the numbers roughly follow the clock.
    for (std::size_t t = walks.graph.transactions; t-- > 0;) {
      if (found_at[2 * t] == no_state) explore(walks, static_cast<State>(2 * t), found_at);
    }
  }

  bool is_on_cycle(State state) const { return of[state] != no_state && is_cyclic[of[state]]; }
  bool has_cycle() const { return std::ranges::count(is_cyclic, true) > 0; }

  /// By state, or no_state where no walk leads.
  std::vector<State> of;
  std::vector<bool> is_cyclic;

 private:
  void explore(const Walks& walks, State root, std::vector<State>& found_at) {
    struct Visit {
      State state;
      State lowest;
      std::size_t followed = 0;
    };
    std::vector<Visit> path;
    std::vector<State> open;
    const auto enter = [&](State state) {
      found_at[state] = static_cast<State>(open.size());
      open.push_back(state);
      path.push_back({state, found_at[state]});
    };
    for (enter(root); !path.empty();) {
      Visit& at = path.back();
      if (const auto& steps = walks.steps_from(at.state); at.followed < steps.size()) {
        const State next = walks.follow(at.state, steps[at.followed++]);
        if (next == no_state || of[next] != no_state) continue;
        at.lowest = std::min(at.lowest, found_at[next]);
        if (found_at[next] == no_state) enter(next);
        continue;
      }
      const Visit done = at;
      path.pop_back();
      if (done.lowest < found_at[done.state]) {
        path.back().lowest = std::min(path.back().lowest, done.lowest);
        continue;
      }
      const auto number = static_cast<State>(is_cyclic.size());
      is_cyclic.push_back(open.size() > done.lowest + 1);
      for (; open.size() > done.lowest; open.pop_back()) of[open.back()] = number;
    }
  }
};

/// Leaves out the junctions, and the transactions in the middle of one order.
Cycle without_detours(const Cycle& walk) {
  using enum Dependency::Kind;
  Cycle direct;
  for (const Dependency& step : walk) {
    if (step.kind != onward) direct.push_back(step);
    direct.back().to = step.to;
  }
  Cycle cycle;
  for (const Dependency& step : direct) {
    // Two steps must remain.
    const bool may_join = cycle.size() > (&step == &direct.back() ? 1 : 0);
    if (may_join && (step.kind == ww || step.kind == earlier) && step.kind == cycle.back().kind &&
        step.key == cycle.back().key) {
      cycle.back().to = step.to;
    } else {
      cycle.push_back(step);
    }
  }
  return cycle;
}

class CycleSearch {
 public:
  /// There must be no cycle of a graver kind.
  explicit CycleSearch(const Walks& walks)
      : walks_(walks), components_(walks), arrivals_(walks.state_count()) {
    if (walks.kind != Cycles::single) return;
    ranks_ = Components({walks.graph, Cycles::reads, walks.order}).of;
    effort_ = 20'000'000 + 100 * std::ssize(arrivals_);
  }

  FoundCycles run(const Monitor& monitor) {
    // A few starts in each component, since the shortest cycle through one may be long.
    constexpr int most_tries = 10;
    std::map<State, std::pair<int, Cycle>> best;
    for (State start = 0; start < 2 * walks_.graph.transactions && effort_ > 0; ++start) {
      if (!components_.is_on_cycle(start)) continue;
      auto& [tries, shortest] = best[components_.of[start]];
      if (tries == most_tries || shortest.size() == 2) continue;
      monitor.check();
      Cycle cycle = without_detours(walk_around(start));
      if (cycle.empty()) continue;
      if (tries++ == 0 || cycle.size() < shortest.size()) shortest = std::move(cycle);
    }
    FoundCycles found{.kind = cycle_name(walks_.kind, walks_.order), .is_complete = effort_ > 0};
    for (auto& [component, result] : best) {
      if (result.first > 0) found.cycles.push_back(std::move(result.second));
    }
    std::ranges::reverse(found.cycles);
    return found;
  }

 private:
  struct Arrival {
    /// That of the search that came here last.
    State start = no_state;
    State from = no_state;
    const Dependency* step = nullptr;
  };

  /// Breadth first. Empty if there is no way back.
  Cycle walk_around(State start) {
    const bool is_single = walks_.kind == Cycles::single;
    std::vector<State> queue{start};
    for (std::size_t i = 0; i < queue.size(); ++i) {
      const State at = queue[i];
      effort_ -= std::ssize(walks_.steps_from(at));
      for (const Dependency& step : walks_.steps_from(at)) {
        const State next = walks_.follow(at, step);
        if (next == no_state || components_.of[next] != components_.of[start] ||
            arrivals_[next].start == start) {
          continue;
        }
        // The one rw comes first, and from there on the ranks can only fall.
        if (is_single && ((step.kind == Dependency::Kind::rw) != (at == start) ||
                          ranks_[next] < ranks_[start])) {
          continue;
        }
        arrivals_[next] = {start, at, &step};
        if (next == start) return steps_back_from(start);
        queue.push_back(next);
      }
    }
    return {};
  }

  Cycle steps_back_from(State start) const {
    Cycle walk;
    // A walk that comes to a transaction by an rw, and later otherwise, has a cycle between the
    // two.
    std::unordered_map<State, std::size_t> steps_after;
    for (State at = start;; at = arrivals_[at].from) {
      if (at % 2 == 1 && at / 2 < walks_.graph.transactions && steps_after.contains(at - 1)) {
        walk.erase(walk.begin(), walk.begin() + static_cast<std::ptrdiff_t>(steps_after[at - 1]));
        break;
      }
      if (!steps_after.emplace(at, walk.size()).second) break;
      walk.push_back(*arrivals_[at].step);
    }
    std::ranges::reverse(walk);
    return walk;
  }

  Walks walks_;
  Components components_;
  std::vector<Arrival> arrivals_;
  /// For G-single: a topological order of the graph without its rw.
  std::vector<State> ranks_;
  std::int64_t effort_ = std::numeric_limits<std::int64_t>::max();
};

}  // namespace

FoundCycles find_cycles(const DependencyGraph& graph, const Isolation& isolation,
                        const Monitor& monitor) {
  bool is_complete = true;
  for (const Order order : {Order::data, Order::process, Order::realtime}) {
    const Cycles last = isolation.cycles_with(order);
    // One pass clears a right history. Every G-single is among the cycles of G-nonadjacent.
    const Cycles widest = last == Cycles::single ? Cycles::nonadjacent : last;
    if (last == Cycles::none || !Components({graph, widest, order}).has_cycle()) continue;
    for (int kind = 1; kind <= static_cast<int>(last); ++kind) {
      FoundCycles found = CycleSearch({graph, static_cast<Cycles>(kind), order}).run(monitor);
      if (!found.cycles.empty()) return found;
      is_complete &= found.is_complete;
    }
  }
  return {.is_complete = is_complete};
}

}  // namespace locus::histories
